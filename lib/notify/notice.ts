import type { Commit } from "../api/contract";
import type { NOTICE_EVENTS } from "../config/notifications";

/** What a destination is told. It has counts and a link, and nothing of any object's content. */
export interface Notice {
  event: (typeof NOTICE_EVENTS)[number];
  at: string;
  cluster: string;
  /** Null for news of the cluster itself. */
  source: string | null;
  /** One sentence, made only of numbers and fixed words. */
  summary: string;
  /** Such as `5 workloads restart`, and likewise fixed. */
  impacts: string[];
  url: string;
  revision?: { id: string; by: string; commit?: Commit };
}
