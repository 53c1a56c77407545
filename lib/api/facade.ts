import type {
  AuditEntry,
  AuditFilter,
  AuditQuery,
  BatchRequest,
  BatchResult,
  Change,
  CompareRequest,
  CompareResult,
  DecisionKind,
  DecisionRequest,
  Delivery,
  Fight,
  FightQuery,
  GateManifest,
  GateManifestQuery,
  HistoryEntry,
  HistoryQuery,
  Identity,
  IssuedToken,
  KeepRequest,
  KnownPerson,
  NewRule,
  NewShare,
  NewToken,
  ObjectFacets,
  ObjectFilter,
  ObjectQuery,
  ObjectRow,
  Overview,
  Page,
  PageQuery,
  PolicyList,
  PushResult,
  Reconciliation,
  ReconciliationFacets,
  ReconciliationFilter,
  ReconciliationFormat,
  ReconciliationQuery,
  ReconciliationRow,
  Removal,
  Revision,
  RevisionFormat,
  RevisionQuery,
  RevisionRow,
  RulePreview,
  RulesEdit,
  SettingsPreview,
  Share,
  Shared,
  SharedReconciliation,
  ShareQuery,
  Source,
  SourcePreview,
  SourceRules,
  SourceSettings,
  StatedCommit,
  Token,
  TrackedObject,
} from "../model/records";
import type { NewSession, ProviderSignIn } from "./provider-sign-in";

export type { Identity };

export interface Credentials {
  token?: string;
  session?: string;
  /** Where they came from, by which failed attempts are counted. */
  address: string;
}

export interface Download {
  name: string;
  /** The media type. */
  type: string;
  text: string | ReadableStream<Uint8Array>;
}

/** All that `app` may ask of `lib`. Calls return masked data, and fail with an `ApiError`. */
export interface Facade {
  /** The origin that people use, where a proxy hides it from the server. */
  readonly publicUrl: string | undefined;
  /** Logs a failure that the caller is not shown, under the reference that they are given. */
  logFailure(error: unknown, context: { reference: string; route: string }): void;

  identify(credentials: Credentials): Promise<Identity | null>;
  /** Trades the admin token for a session. */
  signIn(token: string, address: string): Promise<NewSession>;
  readonly provider: ProviderSignIn | undefined;
  signOut(session: string): Promise<void>;
  isReady(): Promise<boolean>;

  listTokens(caller: Identity, query: PageQuery): Promise<Page<Token>>;
  createToken(caller: Identity, request: NewToken): Promise<IssuedToken>;
  revokeToken(caller: Identity, id: string): Promise<void>;
  enableToken(caller: Identity, id: string): Promise<Token>;
  listPeople(caller: Identity, query: PageQuery): Promise<Page<KnownPerson>>;
  removePerson(caller: Identity, person: string): Promise<Removal>;

  metrics(caller: Identity): Promise<Download>;
  overview(caller: Identity): Promise<Overview>;
  confirmCluster(caller: Identity, name: string): Promise<void>;
  /** Ends when `signal` aborts, the credentials stop being good, or the server stops. */
  changes(credentials: Credentials, signal: AbortSignal): Promise<AsyncIterable<Change>>;

  listSources(caller: Identity, query: PageQuery): Promise<Page<Source>>;
  getSource(caller: Identity, name: string): Promise<Source>;
  putSource(caller: Identity, name: string, settings: SourceSettings): Promise<Source>;
  deleteSource(caller: Identity, name: string): Promise<void>;
  pushManifests(
    caller: Identity,
    name: string,
    body: Uint8Array,
    commit?: StatedCommit,
  ): Promise<Omit<PushResult, "url">>;
  createPreview(caller: Identity, name: string, body: Uint8Array): Promise<SourcePreview>;
  getPreview(caller: Identity, id: string): Promise<SourcePreview>;
  previewSettings(caller: Identity, name: string, settings: SourceSettings): Promise<SettingsPreview>;
  /** The delivery's signature is the whole authority. */
  deliverWebhook(source: string, delivery: Delivery): Promise<void>;
  refreshSource(caller: Identity, name: string): Promise<Source>;
  gateManifest(caller: Identity, name: string, query: GateManifestQuery): Promise<GateManifest>;

  getRules(caller: Identity, source: string): Promise<SourceRules>;
  editRules(caller: Identity, source: string, edit: RulesEdit): Promise<SourceRules>;
  addRule(caller: Identity, source: string, request: NewRule): Promise<SourceRules>;
  previewRule(caller: Identity, source: string, request: KeepRequest): Promise<RulePreview>;

  listRevisions(caller: Identity, query: RevisionQuery): Promise<Page<RevisionRow>>;
  getRevision(caller: Identity, id: string): Promise<Revision>;
  /** `origin` is for the link back to the page. */
  exportRevision(caller: Identity, id: string, format: RevisionFormat, origin: string): Promise<Download>;

  countObjects(caller: Identity, filter: ObjectFilter): Promise<ObjectFacets>;
  listObjects(caller: Identity, query: ObjectQuery): Promise<Page<ObjectRow>>;
  getObject(caller: Identity, id: string): Promise<TrackedObject>;

  countReconciliations(caller: Identity, filter: ReconciliationFilter): Promise<ReconciliationFacets>;
  listReconciliations(caller: Identity, query: ReconciliationQuery): Promise<Page<ReconciliationRow>>;
  getReconciliation(caller: Identity, id: string): Promise<Reconciliation>;
  decide(caller: Identity, id: string, decision: DecisionKind, request: DecisionRequest): Promise<Reconciliation>;
  decideBatch(caller: Identity, decision: "approve" | "reject", request: BatchRequest): Promise<BatchResult>;
  comment(caller: Identity, id: string, comment: string): Promise<Reconciliation>;
  exportReconciliation(caller: Identity, id: string, format: ReconciliationFormat, origin: string): Promise<Download>;

  listFights(caller: Identity, query: FightQuery): Promise<Page<Fight>>;
  listHistory(caller: Identity, query: HistoryQuery): Promise<Page<HistoryEntry>>;
  listAudit(caller: Identity, query: AuditQuery): Promise<Page<AuditEntry>>;
  exportAudit(caller: Identity, filter: AuditFilter): Promise<Download>;
  listPolicies(caller: Identity): Promise<PolicyList>;
  compare(caller: Identity, request: CompareRequest): Promise<CompareResult>;

  createShare(caller: Identity, request: NewShare): Promise<Share & { token: string }>;
  listShares(caller: Identity, query: ShareQuery): Promise<Page<Share>>;
  revokeShare(caller: Identity, id: string): Promise<void>;
  enableShare(caller: Identity, id: string): Promise<Share>;
  /** The token is the whole authority. Unknown, expired and revoked ones fail alike, with `not-found`. */
  getShared(token: string): Promise<Shared>;
  getSharedMember(token: string, reconciliationId: string): Promise<SharedReconciliation>;
}

// Next evaluates a module once per bundle, so the one facade lives on globalThis.
const SLOT = Symbol.for("driftgate.facade");
const slots = globalThis as { [SLOT]?: Facade };

export function installFacade(installed: Facade): void {
  slots[SLOT] = installed;
}

export function facade(): Facade {
  const installed = slots[SLOT];
  if (!installed) throw new Error("The engine is not running. Start Driftgate with `driftgate serve` or `npm start`.");
  return installed;
}
