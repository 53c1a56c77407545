import { createHmac, type KeyObject } from "node:crypto";
import type { Terms } from "./types";

/** Keyed hashes of a plan's terms. Without the key they say nothing about a Secret's values. */
export interface Digest {
  /** What a decision names. */
  digest: string;
  subject: string;
  writes: string[];
}

export function digestOf(terms: Terms, key: KeyObject | string): Digest {
  const hash = (text: string): string => createHmac("sha256", key).update(text).digest("hex");
  const subject = hash(terms.subject);
  const writes = terms.writes.map(hash).sort();
  return { digest: hash(JSON.stringify([subject, writes, terms.sideEffects.toSorted()])), subject, writes };
}

/** Whether an approval given before any dry run could be had still covers the plan now that one could. */
export function writesNothingMore(approved: Digest, fresh: Digest): boolean {
  const allowed = new Set(approved.writes);
  return approved.subject === fresh.subject && fresh.writes.every((write) => allowed.has(write));
}
