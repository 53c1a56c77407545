import type { Kysely } from "kysely";

const STEPS: ((db: Kysely<unknown>) => Promise<void>)[] = [];

/** From format 1 to format 2. */
export async function addSafeguards(db: Kysely<unknown>): Promise<void> {
  for (const step of STEPS) await step(db);
}
