import type { ReleaseOperation } from "../../kinds/hooks";
import type { Member } from "../../store/progress";
import type { StoredSource } from "../../store/sources";
import type { Context } from "../context";

export type Clearance = { kind: "go" } | { kind: "wait"; reason: string } | { kind: "refuse"; reason: string };

/** `wait` is tried again soon. `failed` stays until an approver retries or skips the step. */
export type Performed =
  { kind: "done"; message?: string } | { kind: "wait"; reason: string } | { kind: "failed"; reason: string };

/** The deployer's own account of a revision, which the steps keep true. */
export interface Release {
  /** Asked once, before the hooks are planned. Null if there is no record to go by. */
  operation(): Promise<ReleaseOperation | null>;
  /** Those that only bring back what the deployer has deployed, as when an object was deleted before its adoption. */
  driftAmong(changes: readonly Member[]): Promise<Member[]>;
  /** Asked as the steps begin, and again before each step's writes. Putting drift back heeds only a `wait`. */
  check(): Promise<Clearance>;
  /**
   * The last step that writes. Null if there is no record to store. It is not called for a revision that was only partly
   * approved, and it may be called again after a crash.
   */
  record: ((operation: ReleaseOperation) => Promise<Performed>) | null;
}

/** Asked at each look at a revision that changes something, so it leaves the cluster to the methods. */
export type ReleaseOf = (context: Context, source: StoredSource, revisionId: string) => Promise<Release>;

/** For manifests of which no deployer keeps a record. */
export const NO_RELEASE: Release = {
  operation: () => Promise.resolve(null),
  driftAmong: () => Promise.resolve([]),
  check: () => Promise.resolve({ kind: "go" }),
  record: null,
};
