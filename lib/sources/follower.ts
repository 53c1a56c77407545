import type { StoredSource } from "../store/sources";
import type { Draft } from "./reviser";

/** Each call resolves once the stored plans of the source's objects are current. */
export interface Follower {
  /** Takes up what the store now holds for a source. */
  follow(source: string): Promise<void>;
  /** The same, after `save`. If that stores a draft, the follower gets ready for its objects meanwhile. */
  followAfter(source: StoredSource, draft: Draft | undefined, save: () => Promise<unknown>): Promise<void>;
  /** Trusts nothing that it remembers of the cluster. */
  reread(source: string): Promise<void>;
}
