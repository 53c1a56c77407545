import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { overlaps, parsePath } from "../manifest/field-path";
import { describeRef } from "../manifest/identity";
import {
  deleteFight,
  dueFights,
  findFight,
  foughtPaths,
  judgeSoon,
  objectsAt,
  placeOf,
  saveFight,
  trimFights,
  type FightRow,
} from "../store/fights";
import { findSource } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { NO_COURSE, whenDue, withEvidence, type Course, type Finding } from "./course";
import type { Trail } from "./evidence";
import { Memory, type Report } from "./memory";
import type { Fights } from "./sighting";

const FLUSH_MS = 1000;

/** Transactions are serial, so a long one would hold up the gate. */
const ROWS_AT_ONCE = 25;

type Subject = Omit<FightRow, "state" | "due_at" | "relapses" | "paths" | "finding" | "trails">;

/** Every replica runs one. A fight is over once nobody has kept it up for `quietMs`. */
export function startFights(store: Store, quietMs: number, log: Logger): Fights & { stop: () => Promise<void> } {
  const memory = new Memory({
    hash: (text) => store.vault.hash(text),
    quietMs,
    sharesGate: store.replicas !== undefined,
  });
  const stopping = new AbortController();

  async function run(): Promise<void> {
    while (await sleep(FLUSH_MS, true, { signal: stopping.signal, ref: false }).catch(() => false)) {
      try {
        const now = Date.now();
        await storeReports(store, memory.takeNews(), now, quietMs);
        memory.forgetBefore(now - quietMs);
        await endFights(store, now, quietMs);
      } catch (error) {
        log.error({ err: error }, "Fights could not be stored");
      }
    }
  }
  const running = run();

  return {
    saw(sighting) {
      try {
        memory.add(sighting);
      } catch (error) {
        // Only its name, since a parser's message may quote a Secret.
        const cause = error instanceof Error ? error.name : "unknown";
        log.warn({ object: describeRef(sighting.ref), cause }, "A write could not be checked for a fight");
      }
    },
    stop() {
      stopping.abort();
      return running;
    },
  };
}

/** Adds one replica's reports to what all have stored. */
export async function storeReports(store: Store, reports: Report[], now: number, quietMs: number): Promise<void> {
  for (let start = 0; start < reports.length; start += ROWS_AT_ONCE) {
    await store.transaction(async (transaction) => {
      for (const { source, cluster, ref, via, type, trails, ...report } of reports.slice(start, start + ROWS_AT_ONCE)) {
        if ((await findSource(transaction, source))?.cluster !== cluster) continue;
        // A field that is fought over is restless too, and is listed once.
        const fought = type === "restless" ? await foughtPaths(transaction, placeOf(cluster, ref)) : [];
        const news = trails.filter(({ path }) => !fought.some((other) => overlaps(parsePath(other), parsePath(path))));
        if (fought.length > 0 && news.length === 0) continue;
        const fight = store.vault.hash(report.fight).slice(0, 22);
        const id = `${fight} ${via} ${source}`;
        const row = await findFight(transaction, id);
        const before = row ? courseIn(row) : NO_COURSE;
        const subject = { id, fight, source, type, api_version: ref.apiVersion, ...placeOf(cluster, ref) };
        await save(transaction, subject, before, withEvidence(before, news, now, quietMs), now);
      }
      await trimFights(transaction);
    });
  }
}

/** Ends the fights that have gone quiet, and forgets old ones. With none due it is one read. */
export async function endFights(store: Store, now: number, quietMs: number): Promise<void> {
  while ((await dueFights(store, new Date(now), 1)).length > 0) {
    await store.transaction(async (transaction) => {
      for (const row of await dueFights(transaction, new Date(now), ROWS_AT_ONCE)) {
        const before = courseIn(row);
        const objects = row.state === "on" ? await objectsAt(transaction, row) : [];
        const isHoldingBack = objects.some(({ source, reconciliationId }) => source === row.source && reconciliationId);
        const after = whenDue(before, isHoldingBack, now, quietMs);
        await (after ? save(transaction, row, before, after, now) : deleteFight(transaction, row.id));
        if (row.state === "over") transaction.changed.add("fights");
      }
    });
  }
}

function courseIn({ state, due_at, relapses, finding, trails }: FightRow): Course {
  return {
    state,
    dueAt: Date.parse(due_at),
    relapses,
    finding: JSON.parse(finding) as Finding | null,
    trails: JSON.parse(trails) as Trail[],
  };
}

function foughtIn({ state, finding }: Course): string {
  return JSON.stringify(state === "on" ? finding?.contests.map(({ path }) => path).sort() : []);
}

async function save(
  transaction: Transaction,
  subject: Subject,
  before: Course,
  after: Course,
  now: number,
): Promise<void> {
  await saveFight(transaction, {
    ...subject,
    state: after.state,
    due_at: new Date(after.dueAt).toISOString(),
    relapses: after.relapses,
    paths: foughtIn(after),
    finding: JSON.stringify(after.finding),
    trails: JSON.stringify(after.trails),
  });
  if (after.finding !== before.finding) transaction.changed.add("fights");
  if (foughtIn(after) !== foughtIn(before)) await judgeSoon(transaction, subject, new Date(now));
}
