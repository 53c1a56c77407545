import { parseJson } from "../manifest/json-text";
import type { Approval } from "../model/records";
import { AT_REST, type ReconciliationState } from "../model/states";
import type { Plan, Verdict } from "../plan/types";
import type { Vote } from "../policy/judge";
import type { Place } from "../policy/match";
import { chunksOf } from "./db/bulk";
import { CUT_SHORT } from "./desired";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

export interface Candidate {
  id: string;
  objectId: string;
  state: ReconciliationState;
  verdict: Verdict;
  place: Place;
  isGated: boolean;
  votes: Vote[];
  /** The last judgement, as it is stored. */
  standing: StandingColumns;
}

interface StandingColumns {
  approval: string | null;
  judge_at: string | null;
}

export interface Standing {
  votes: Vote[];
  approval: Approval | null;
  changesAt: number;
}

/** Takes one chunk of ids. */
export async function findCandidates(
  { db }: Reader,
  ids: readonly string[],
  states: readonly ReconciliationState[] = AT_REST,
): Promise<Candidate[]> {
  const rows = await db
    .selectFrom("reconciliations")
    .where("id", "in", ids)
    .where("state", "in", states)
    .select(["id", "object_id", "state", "cluster", "source", ...REF_COLUMNS, "votes", "approval", "judge_at"])
    .select(["requester", "verdict"])
    .execute();
  return rows.map(({ id, state, cluster, source, approval, judge_at, ...row }) => ({
    id,
    objectId: row.object_id,
    state,
    verdict: row.verdict,
    place: { cluster, source, ...refFrom(row) },
    isGated: row.requester !== null,
    votes: votesIn(row.votes),
    standing: { approval, judge_at },
  }));
}

export function votesIn(column: string | null): Vote[] {
  return column === null ? [] : (JSON.parse(column) as Vote[]);
}

/** The frozen plan, and then the object's latest if it differs and proposes the same kind of write. */
export async function plansOf({ db }: Reader, id: string): Promise<Plan[]> {
  const { plan, latest } = await db
    .selectFrom("reconciliations as it")
    .leftJoin("objects", (join) =>
      join.onRef("objects.id", "=", "it.object_id").onRef("objects.verdict", "=", "it.verdict"),
    )
    .select(["it.plan", "objects.plan as latest"])
    .where("it.id", "=", id)
    .executeTakeFirstOrThrow();
  return [...new Set([plan, latest ?? plan])].map((text) => parseJson(text) as unknown as Plan);
}

/** Stores what has changed, in one statement for all that have changed alike. */
export async function saveStandings(
  { db, changed }: Transaction,
  judged: readonly { candidate: Candidate; standing: Standing }[],
): Promise<void> {
  const alike = new Map<string, { values: StandingColumns & { votes: string; frozen: 0 | 1 }; ids: string[] }>();
  for (const { candidate, standing } of judged) {
    const values = {
      votes: JSON.stringify(standing.votes),
      approval: standing.approval && JSON.stringify(standing.approval),
      judge_at: standing.changesAt === Infinity ? null : new Date(standing.changesAt).toISOString(),
      frozen: standing.approval?.frozen ? (1 as const) : (0 as const),
    };
    const { approval, judge_at } = candidate.standing;
    if (
      values.votes === JSON.stringify(candidate.votes) &&
      values.approval === approval &&
      values.judge_at === judge_at
    )
      continue;
    const key = JSON.stringify(values);
    const group = alike.get(key) ?? { values, ids: [] };
    group.ids.push(candidate.id);
    alike.set(key, group);
  }
  for (const { values, ids } of alike.values()) {
    for (const chunk of chunksOf(ids))
      await db.updateTable("reconciliations").set(values).where("id", "in", chunk).execute();
    changed.add("reconciliations");
  }
}

/** The open ones that are not being written. With `due`, only those of one cluster whose judgement the clock has overtaken. */
export async function idsToJudge({ db }: Reader, due?: { cluster: string; at: Date }): Promise<string[]> {
  let select = db.selectFrom("reconciliations").select("id").where("state", "in", AT_REST);
  if (due) select = select.where("judge_at", "<=", due.at.toISOString()).where("cluster", "=", due.cluster);
  return (await select.execute()).map(({ id }) => id);
}

export async function pendingIn({ db }: Reader, source: string): Promise<string[]> {
  const pending = db.selectFrom("reconciliations").select("id").where("state", "=", "pending");
  return (await pending.where("source", "=", source).execute()).map(({ id }) => id);
}

/** Whether the source has seen the object in the cluster. A Job that its TTL removed does not count. */
export async function wasLive({ db }: Reader, objectId: string): Promise<boolean> {
  const row = await db
    .selectFrom("objects")
    .select(["previous_hash", "tracked_uid", "finished_hash"])
    .where("id", "=", objectId)
    .executeTakeFirst();
  if (!row || (row.previous_hash ?? row.tracked_uid) === null) return false;
  return row.finished_hash === null || row.finished_hash === CUT_SHORT;
}

/** The open ones, apart from those being written, that hold someone's approval, or this person's. */
export async function idsApprovedBy({ db }: Reader, person?: string): Promise<string[]> {
  const select = db.selectFrom("reconciliations").select(["id", "votes"]).where("state", "in", AT_REST);
  return (await select.where("votes", "<>", "[]").execute())
    .filter(({ votes }) => votesIn(votes).some((vote) => !vote.automatic && vote.person === (person ?? vote.person)))
    .map(({ id }) => id);
}

/** Forgets the approvals that pending reconciliations have gathered, in one cluster or in all, and gives their ids. */
export async function clearPendingVotes({ db }: Transaction, place: { cluster?: string }): Promise<string[]> {
  const rows = await db
    .updateTable("reconciliations")
    .set({ votes: null })
    .where((row) => row.and({ ...place, state: "pending" }))
    .returning("id")
    .execute();
  return rows.map(({ id }) => id);
}

/** A write in flight holds its reconciliation back from the stored plan, so the engine must store that again. */
export async function outdatePlansInFlight({ db }: Transaction, ids: readonly string[]): Promise<void> {
  const inFlight = db.selectFrom("reconciliations").select("object_id").where("state", "=", "applying");
  for (const chunk of chunksOf(ids))
    await db
      .updateTable("objects")
      .set({ result_hash: null })
      .where("id", "in", inFlight.where("id", "in", chunk))
      .execute();
}

/** What bears on approving an object automatically: a rejection since it was last in sync, and when that was last done. */
export async function automaticRecord(
  { db }: Reader,
  objectId: string,
  count: number,
): Promise<{ rejected: boolean; approvedAt: number[] }> {
  const entries = db.selectFrom("history").where("object_id", "=", objectId).orderBy("history.id", "desc");
  const last = await entries
    .select("type")
    .where("type", "in", ["rejected", "applied", "resolved"])
    .limit(1)
    .executeTakeFirst();
  const approved = await entries
    .select("created_at")
    .where("type", "=", "auto-approved")
    .where("revision_id", "=", db.selectFrom("objects").select("revision_id").where("id", "=", objectId))
    .limit(count)
    .execute();
  return { rejected: last?.type === "rejected", approvedAt: approved.map(({ created_at: at }) => Date.parse(at)) };
}
