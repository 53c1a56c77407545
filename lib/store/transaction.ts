import type { Kysely } from "kysely";
import type { Grant } from "../api/contract";
import type { Topic } from "./change-feed";
import type { Tables } from "./tables";
import type { Vault } from "./vault";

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
