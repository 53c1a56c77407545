import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { appendAudit } from "../store/audit";
import { OUTDATED } from "../store/outdated";
import type { Store, Transaction } from "../store/store";
import { plural } from "../text/wording";

const HOUR_MS = 60 * 60 * 1000;
const DAY_MS = 24 * HOUR_MS;

/** On one replica, trims now and every hour, until the function that it gives is called. */
export async function startRetention(store: Store, days: number, log: Logger): Promise<() => Promise<void>> {
  const { stop } = await store.lead("retention", (fenced) => Promise.resolve(keepTrimming(fenced, days, log)), log);
  return stop;
}

function keepTrimming(store: Store, days: number, log: Logger): () => Promise<void> {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function run(): Promise<void> {
    do {
      try {
        const removed = await trim(store, days, Date.now(), signal);
        if (Object.keys(removed).length > 0) log.info({ removed }, "Removed what is past the retention period");
      } catch (error) {
        log.error({ err: error }, "What is past the retention period could not be removed");
      }
    } while (await sleep(HOUR_MS, true, { signal }).catch(() => false));
  }
  const running = run();
  return () => {
    stopping.abort();
    return running;
  };
}

/** Removes what ended more than `days` ago, a few rows to a transaction, and counts it by kind. */
export async function trim(
  store: Store,
  days: number,
  now: number,
  signal?: AbortSignal,
): Promise<Record<string, number>> {
  // It moves once a day, so the audit log gains one entry a day at most.
  const cutoff = new Date((Math.floor(now / DAY_MS) - days) * DAY_MS).toISOString();
  for (const table of ["shares", "sessions"] as const)
    await store.transaction(({ db }) =>
      db.deleteFrom(table).where("expires_at", "<=", new Date(now).toISOString()).execute(),
    );

  const removed: Record<string, number> = {};
  for (const kind of OUTDATED) {
    let after: string | undefined = "";
    while (after !== undefined && !signal?.aborted) {
      const from: string = after;
      const ids = await store.transaction(async (transaction) => {
        const found = await kind.find(transaction, { cutoff, after: from });
        if (found.length === 0) return found;
        await noteOnce(transaction, days, cutoff);
        await kind.remove(transaction, found);
        transaction.changed.add("history").add("reconciliations");
        return found;
      });
      if (ids.length > 0) removed[kind.name] = (removed[kind.name] ?? 0) + ids.length;
      after = ids.at(-1);
      // SQLite's calls are synchronous, so requests get no turn otherwise.
      await breathe();
    }
  }
  return removed;
}

/** The database lets an entry be deleted only once this one says so. */
async function noteOnce(transaction: Transaction, days: number, cutoff: string): Promise<void> {
  const noted = transaction.db.selectFrom("history").select("id").where("type", "=", "trimmed");
  if (await noted.where("message", "=", cutoff).executeTakeFirst()) return;
  const summary = `Removed what ended before ${cutoff.slice(0, 10)}, to keep ${plural(days, "day")}`;
  await appendAudit(transaction, { type: "trimmed", by: "driftgate.yaml", summary, message: cutoff });
}
