import type { KubeObject, ObjectRef } from "../manifest/identity";
import type { PatchOperation } from "../manifest/patch";
import type { Contents } from "../plan";
import type { Answer, TakenAlong } from "../plan/types";
import type { Discovery } from "./discovery";
import type { Identity, Memory } from "./identity";
import type { Failure, Reply } from "./reply";
import type { Read, Resolution } from "./resource";
import type { Survey } from "./survey";

export interface WriteOptions {
  dryRun: boolean;
}

export interface Preconditions {
  uid: string;
  resourceVersion?: string;
}

/** `before` is undefined at the first read. */
export type ReadListener = (before: Read | undefined, now: Read) => void;

export interface Tracking {
  /** The object as last seen. Waits for the first read, and is `failed` for as long as it cannot be kept current. */
  current(): Promise<Read>;
  stop(): void;
}

/** A broken watch is being opened again, and its objects are `unknown` meanwhile. */
export type WatchCounts = Record<"open" | "broken", number>;

/** One API server. No call rejects because of what the server or the network did: that is in the result. */
export interface Cluster {
  readonly name: string;
  /** Ties a create's digest and a write's intent to this cluster. See `fingerprintOf`. */
  readonly fingerprint: string;
  readonly identity: Identity;
  /** The namespace of the kubeconfig's context, if it has one. */
  readonly defaultNamespace: string | undefined;
  /** Why the server cannot be reached or is not the known one, or null. */
  problem(): string | null;
  /** Says so if objects that were current no longer are, though the server may be reachable. It names only their kinds. */
  staleness(): string | null;
  watches(): WatchCounts;

  /** From cached discovery, which is reloaded before a kind is called unserved. */
  resolve(kind: Pick<ObjectRef, "apiVersion" | "kind">): Promise<Resolution>;
  /** One uncached GET of an escaped path, for a chart that reads the cluster. */
  get(path: string, accept?: string): Promise<Reply>;
  readonly survey: Survey;
  /** `get`, for plain text such as a log. The path must limit its length. */
  text(path: string): Promise<{ kind: "success"; text: string } | Failure>;
  /** Reads discovery and the schemas again. */
  reloadCatalog(): Promise<void>;
  /** Fires with `catalog` when kinds or schemas have changed, and with `health` when `problem()` or `staleness()` has. */
  onChange(listener: (what: "catalog" | "health") => void): void;

  /**
   * Keeps one object current by list and watch. Calls made close together share one list. `onChange` fires whenever
   * `current()` would give something new, the first read included.
   */
  track(ref: ObjectRef, onChange: ReadListener): Tracking;
  /** Reads tracked objects afresh, by as few requests as it can. Afterwards `current()` is no older than this call. */
  reread(refs: readonly ObjectRef[]): Promise<void>;
  /** One uncached GET. What it finds also updates the object's tracking, as does the answer to a real write. */
  read(ref: ObjectRef): Promise<Read>;
  /** What would be deleted along with a Namespace or a CustomResourceDefinition. */
  countContents(holder: KubeObject): Promise<Contents>;
  /** What the cluster would delete along with the object. Unless `afresh`, the answer may be a few seconds old. */
  takenAlong(object: KubeObject, afresh: boolean): Promise<TakenAlong[]>;
  /** Whether these credentials are known to lack the right to do this to the object's kind, in its namespace. */
  forbids(verb: "create" | "patch" | "delete", ref: ObjectRef): Promise<boolean>;

  /**
   * Writes go out as the field manager `driftgate`, with strict field validation, and are never retried once they
   * may have arrived. Missing rights, a missing namespace or kind, and outages are `unavailable`; a denial by
   * admission, a conflict and a missing object are `refused`.
   */
  create(object: KubeObject, options: WriteOptions): Promise<Answer>;
  patch(ref: ObjectRef, patch: readonly PatchOperation[], options: WriteOptions): Promise<Answer>;
  /** Deletes in the background. */
  delete(ref: ObjectRef, preconditions: Preconditions, options: WriteOptions): Promise<Answer>;

  /**
   * The same server as a service account sees it, by impersonation, or this very cluster for none. It has watches and
   * caches of its own, and shares only discovery. It is closed along with this one.
   */
  actingAs(account: { namespace: string; name: string } | undefined): Cluster;

  close(): void;
}

/** A cluster whose settings have been read and checked, and to which nothing is sent until it is connected. */
export interface ClusterLink extends Pick<Cluster, "name" | "defaultNamespace" | "get"> {
  /** `mayWrite` is asked at the last moment before each real write. Without `memory`, any server will do. */
  connect(mayWrite: () => boolean, memory?: Memory): Cluster;
  /** What the cluster serves now, over a connection of its own. */
  discover(): Promise<Discovery | Failure>;
}
