import type {
  BatchRequest,
  BatchResult,
  Change,
  DecisionKind,
  DecisionRequest,
  ObjectQuery,
  ObjectRow,
  Overview,
  Page,
  PageQuery,
  PushResult,
  Reconciliation,
  ReconciliationQuery,
  ReconciliationRow,
  Source,
  SourceSettings,
  TrackedObject,
} from "./contract";

export interface Identity {
  name: string;
}

export interface Credentials {
  token?: string;
  session?: string;
}

/** All that `app` may ask of `lib`. Calls return masked data, and fail with an `ApiError`. */
export interface Facade {
  /** The origin that people use, where a proxy hides it from the server. */
  readonly publicUrl: string | undefined;
  /** Logs a failure that the caller is not shown, under the reference that they are given. */
  logFailure(error: unknown, context: { reference: string; route: string }): void;

  identify(credentials: Credentials): Promise<Identity | null>;
  /** Trades a token for a session. */
  signIn(token: string): Promise<{ session: string; expiresAt: Date }>;
  signOut(session: string): Promise<void>;
  isReady(): Promise<boolean>;

  overview(caller: Identity): Promise<Overview>;
  /** Ends when `signal` aborts, the credentials stop being good, or the server stops. */
  changes(credentials: Credentials, signal: AbortSignal): AsyncIterable<Change>;

  listSources(caller: Identity, query: PageQuery): Promise<Page<Source>>;
  getSource(caller: Identity, name: string): Promise<Source>;
  putSource(caller: Identity, name: string, settings: SourceSettings): Promise<Source>;
  deleteSource(caller: Identity, name: string): Promise<void>;
  pushManifests(caller: Identity, name: string, body: Uint8Array): Promise<Omit<PushResult, "url">>;
  refreshSource(caller: Identity, name: string): Promise<Source>;

  listObjects(caller: Identity, query: ObjectQuery): Promise<Page<ObjectRow>>;
  getObject(caller: Identity, id: string): Promise<TrackedObject>;

  listReconciliations(caller: Identity, query: ReconciliationQuery): Promise<Page<ReconciliationRow>>;
  getReconciliation(caller: Identity, id: string): Promise<Reconciliation>;
  decide(caller: Identity, id: string, decision: DecisionKind, request: DecisionRequest): Promise<Reconciliation>;
  decideBatch(caller: Identity, decision: "approve" | "reject", request: BatchRequest): Promise<BatchResult>;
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
