import type { Generated, Kysely } from "kysely";
import type { HookPhase } from "../../kinds/hooks";
import type { RevisionOutcome } from "../../model/records/steps";
import type { Evidence } from "../../manifest/evidence";
import type { AuditType, Deployer, DriftEnding, Grant, ReconciliationState } from "../../model/records";
import type { Verdict } from "../../plan/types";
import type { Vault } from "../vault";
import type { Topic } from "./change-feed";

/** Which object a row is about. A reconciliation has its own copy, because it outlives the object's row. */
export interface AddressColumns {
  source: string;
  revision_id: string;
  cluster: string;
  api_group: string;
  api_version: string;
  kind: string;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  name: string;
  /** What `q` searches, in lower case. */
  search: string;
  /** At a gate, the Kubernetes user whose writes these are. `revision_id` is then empty. */
  requester: string | null;
  /** For a hook that may run, when. Such a row belongs to one revision. */
  hook: HookPhase | null;
}

/** Columns hold only text and integers, which SQLite and PostgreSQL treat alike. Times are ISO 8601, in UTC. */
export interface Tables {
  key_checks: { fingerprint: string };
  /** Values that there is one of, by name. */
  singletons: { name: string; value: string };
  /** From one replica to the one that leads a role. A row lasts as long as its caller waits. */
  calls: {
    id: string;
    role: string;
    sent_at: string;
    taken_by: string | null;
    sealed_request: string;
    sealed_answer: string | null;
  };
  clusters: {
    name: string;
    problem: string | null;
    /** The four of `Remembered`, all null until the cluster has first answered. */
    uid: string | null;
    fingerprint: string | null;
    first_fingerprint: string | null;
    unconfirmed: string | null;
    /** The last `unconfirmed` that was put in the outbox. */
    announced: string | null;
  };
  /** A `body` is JSON, of the types in lib/store/pull-requests.ts. */
  forges: { repository: string; body: string };
  pulls: { repository: string; number: number; body: string };
  pull_parts: { repository: string; number: number; source: string; body: string };
  previews: { id: string; source: string; expires_at: string; size: number; body: string };
  sources: {
    name: string;
    cluster: string;
    namespace: string | null;
    settings: string;
    revision_id: string | null;
    checked_at: string | null;
    last_error: string | null;
    inputs_hash: string | null;
    sealed_values: string | null;
    /** Which of those values reach a Secret. */
    sealed_trace: string | null;
    /** The last commit that loaded without an error, whether or not it made a revision. */
    last_commit: string | null;
    /** When a folder last changed. Null once a look has found it quiet for long enough. */
    stirred_at: string | null;
    /** The keep rules that ended last, as JSON. */
    ended_rules: string | null;
    /** While it is rolled back, what it would otherwise load, as JSON. */
    hold: string | null;
    /** For a discovered source, a copy of that setting. */
    deployer: Deployer | null;
  };
  revisions: {
    id: string;
    source: string;
    cluster: string;
    content_hash: string;
    origin: string;
    /** The person who pushed it, or its commit's author. */
    submitter: string | null;
    /** The authors of all the commits that it brought, as JSON. */
    authors: string | null;
    created_by: string;
    created_at: string;
    /** How its objects stood when it stopped being current. Null until then. */
    standing: string | null;
    /** For a rollback, what it cannot undo, as JSON. */
    cautions: string | null;
  };
  /** The Helm release that a revision is. */
  releases: {
    revision_id: string;
    name: string;
    namespace: string;
    sealed_contents: string | null;
  };
  /** How to get a revision's manifests from those of the next. It outlasts the revision while an earlier one needs it. */
  ways_back: { revision_id: string; source: string; changes: string };
  /** How far a revision has got through its steps. `memory`, `handover` and `steps` are JSON. */
  progress: {
    revision_id: string;
    outcome: RevisionOutcome;
    alert: string | null;
    /** The last `alert` that was put in the outbox. */
    announced: string | null;
    updated_at: string;
    memory: string;
    handover: string | null;
    steps: string;
  };
  hook_runs: { reconciliation_id: string; name: string; uid: string | null; sealed_report: string | null };
  revision_members: {
    revision_id: string;
    reconciliation_id: string;
    /** An id made as it joined, which sorts by time among all other ids. */
    joined: string;
  };
  objects: AddressColumns & {
    id: string;
    sort_key: string;
    /** Orders the sources that want one object. Null once this source has dropped it. */
    claim: string | null;
    verdict: Verdict;
    summary: string;
    note: string | null;
    /** JSON: the object from which Flux or Argo CD derives this one. */
    derived_from: string | null;
    /** In a discovered source, where its manifest was read from. */
    evidence: Evidence | null;
    file: string | null;
    planned_at: string;
    /** Covers all that planning stores, so that an unchanged result is not stored again. */
    result_hash: string | null;
    manifest_hash: string;
    previous_hash: string | null;
    /** The manifest whose Job was seen to finish. */
    finished_hash: string | null;
    /** The one live object that the source may prune. */
    tracked_uid: string | null;
    /** What the live object last showed of its deployer, as JSON. */
    deployer: string | null;
    /** When it was recorded as orphaned. Null while its source holds it. */
    orphaned_at: string | null;
    plan: string;
    sealed_manifest: string;
    /** Not read while `previous_hash` is `manifest_hash`, which spares a second copy. */
    sealed_previous: string | null;
  };
  reconciliations: AddressColumns & {
    id: string;
    object_id: string;
    /** `object_id` while the state is open, else null. It is unique, so an object has one open reconciliation at most. */
    open_for: string | null;
    state: ReconciliationState;
    digest: string;
    verified: 0 | 1;
    /** The approvals that hold. */
    votes: string | null;
    /** What the policies made of them, when that is next judged, and whether a freeze is on. */
    approval: string | null;
    judge_at: string | null;
    frozen: 0 | 1;
    /** 1 if it only undoes what was done in the cluster, and so is none of its revision's steps. */
    puts_back: Generated<0 | 1>;
    /** At a gate, how to tell from the live object whether the write was made. */
    outcome: string | null;
    /** A hash of the inputs from which this digest was last reached, or of those that a failure left behind. */
    basis: string;
    verdict: Verdict;
    summary: string;
    successor_id: string | null;
    message: string | null;
    created_at: string;
    updated_at: string;
    checked_at: string | null;
    impacts: string;
    /** What grouping needs of the plan, so that a revision is shown without reading its plans. */
    change: string;
    /** The earlier rejections of what it would write, as JSON. Null if there were none. */
    rejections: string | null;
    digest_parts: string;
    plan: string;
    /** What is being written, while the state is `applying`. */
    sealed_intent: string | null;
  };
  /** The revisions that an object's manifest owes its unwritten changes to, or else the last that changed it. */
  submissions: { object_id: string; revision_id: string };
  /** The changes to a source's settings or rules that an object's plan may owe something to. An id tells the time. */
  edits: { object_id: string; edit_id: string; submitter: string };
  /** The marks that admins have given to field managers. */
  writers: { manager: string; state: "expected" | "person"; marked_by: string; marked_at: string };
  /** What an unknown manager has added to an object: all its `paths`, and the masked `fields` that were news. */
  writings: { object_id: string; manager: string; paths: string; fields: string; seen_at: string | null };
  /** Where a rule keeps a manifest's changes out of the cluster, and the revision that brought them. */
  hidden_changes: { object_id: string; manifest_hash: string; revision_id: string; paths: string };
  /** Lists from the configuration file, as of the last start. */
  declarations: { name: string; value: string };
  /** The audit log. The history page shows the part of it that is about sources and objects. */
  history: {
    id: string;
    type: AuditType;
    source: string | null;
    revision_id: string | null;
    reconciliation_id: string | null;
    object_id: string | null;
    actor: string | null;
    person: string | null;
    via: string | null;
    created_at: string;
    search: string;
    summary: string;
    comment: string | null;
    message: string | null;
    /** The message with the inline Helm values that it names, for those who may edit them. */
    sealed_message?: string | null;
    /** For an entry about drift, the first of its fields. */
    drift_id?: string | null;
  };
  /** One field of one object, from when it was first seen to have drifted until that ended. It holds no value. */
  drifts: Omit<AddressColumns, "revision_id" | "search" | "requester" | "hook"> & {
    /** Sorts as `first_seen_at` does. */
    id: string;
    object_id: string;
    /** Empty for an object that was deleted. */
    path: string;
    manager: string | null;
    /** The kind of the gravest impact of putting it back. A higher `gravity` is graver, and 0 is no impact. */
    impact: string | null;
    gravity: number;
    first_seen_at: string;
    /** It was already there when Driftgate looked. */
    began_unseen: 0 | 1;
    /** Of the manifest and the live object, when the field was last seen to differ. */
    manifest_hash: string;
    live_hash: string;
    /** These three are null while it lasts. */
    ended_at: string | null;
    ending: DriftEnding | null;
    ended_by: string | null;
  };
  announced: {
    source: string;
    revision_id: string | null;
    /** The last history entry that was taken into account. */
    entry_id: string;
    /** How many objects were out of sync. */
    differing: number;
    /** 1 while the source has an error. */
    failing: number;
    quiet_until: string;
  };
  /** What one source's watch, or its gate, has seen of one fight. */
  fights: Omit<AddressColumns, "revision_id" | "search" | "requester" | "hook"> & {
    id: string;
    /** The same in every row about this fight. */
    fight: string;
    type: "flip" | "no-op" | "restless";
    state: "suspected" | "on" | "over";
    due_at: string;
    relapses: number;
    /** These three are JSON. `paths` are the fields that are being fought over. */
    paths: string;
    finding: string;
    trails: string;
  };
  /** The notifications that are owed a follow-up, and the objects that each is about. */
  matters: { id: string; source: string; event: string; notice: string };
  matter_objects: { matter_id: string; object_id: string; is_drift: number };
  outbox: { id: string; destination: string; attempts: number; created_at: string; due_at: string; notice: string };
  shares: {
    id: string;
    token_hash: string;
    source: string;
    /** One of these two is null. */
    reconciliation_id: string | null;
    revision_id: string | null;
    title: string;
    person: string;
    /** Those with which it was made, as JSON. */
    grants: string;
    /** The API token with which it was made. */
    token_id: string | null;
    suspended: 0 | 1;
    created_by: string;
    created_at: string;
    expires_at: string;
  };
  people: {
    person: string;
    issuer: string;
    subject: string;
    name: string;
    email: string | null;
    group_names: string;
    signed_in_at: string;
  };
  /** When an admin last ended all that someone held. */
  removals: { person: string; removed_at: string };
  sessions: { id_hash: string; person: string; created_at: string; expires_at: string };
  tokens: {
    id: string;
    token_hash: string;
    name: string;
    person: string;
    /** The person who made it for a pipeline. */
    maker: string | null;
    state: "active" | "suspended" | "revoked";
    /** The grant that it was made with, as JSON. */
    given: string;
    created_by: string;
    created_at: string;
    expires_at: string;
    last_used_at: string | null;
  };
  failed_attempts: { id: string; address: string; created_at: string };
}

/** What queries need. Both the store and a transaction are one. */
export interface Reader {
  readonly db: Kysely<Tables>;
  readonly vault: Vault;
  /** Set by `withinScope`, for what is stored as JSON and so cannot be filtered in SQL. */
  readonly grants?: Grant[];
}

export interface Transaction extends Reader {
  /** Published once the transaction has committed. */
  readonly changed: Set<Topic>;
}

export type Job<Result> = (transaction: Transaction) => Promise<Result>;
