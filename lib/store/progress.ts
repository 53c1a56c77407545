import type { HookPhase, ReleaseOperation } from "../kinds/hooks";
import type { ObjectRef } from "../manifest/identity";
import type { ReconciliationState, RevisionOutcome, Step } from "../model/records";
import type { Verdict } from "../plan/types";
import { votesIn } from "./approvals";
import { chunksOf } from "./db/bulk";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader, Transaction } from "./store";

/** What a revision leaves to the next, if that comes before it has ended well. */
export interface Handover {
  /** The objects that it wrote, and did not see healthy. */
  objectIds: string[];
  /** It wrote something, and its later hooks or its record are still owed. */
  isUnfinished: boolean;
  /** It is an install that has got no further than what its first hooks need. */
  isInstalling?: true;
}

/** What the runner decided, or was told, and cannot work out again. */
export interface Memory {
  operation: ReleaseOperation;
  inherited: Handover | null;
  /** The object ids of the hooks that are to be planned and reviewed. */
  called: string[];
  /** By step id, who skipped it and why. */
  skipped: Record<string, string>;
}

/** How far a revision has got. One that changes nothing has none. */
export interface Progress {
  outcome: RevisionOutcome;
  steps: Step[];
  memory: Memory;
  handover: Handover | null;
  /** Set while someone has to act, and different each time. */
  alert: string | null;
}

/** A reconciliation that is one of a revision's changes or hooks. */
export interface Member {
  id: string;
  objectId: string;
  ref: ObjectRef;
  state: ReconciliationState;
  verdict: Verdict;
  isFrozen: boolean;
  /** A policy approved it, and no person. */
  isAutomatic: boolean;
  message: string | null;
  hook: HookPhase | null;
}

/** An object whose manifest has not reached the cluster, and for which there is no plan to approve. */
export interface Unplanned {
  id: string;
  ref: ObjectRef;
  verdict: Verdict;
  summary: string;
}

export async function findProgress({ db }: Reader, revisionId: string): Promise<Progress | undefined> {
  const row = await db.selectFrom("progress").selectAll().where("revision_id", "=", revisionId).executeTakeFirst();
  return (
    row && {
      outcome: row.outcome,
      steps: JSON.parse(row.steps) as Step[],
      memory: JSON.parse(row.memory) as Memory,
      handover: row.handover === null ? null : (JSON.parse(row.handover) as Handover),
      alert: row.alert,
    }
  );
}

export async function saveProgress(
  { db, changed }: Transaction,
  revisionId: string,
  { outcome, steps, memory, handover, alert }: Progress,
): Promise<void> {
  const values = {
    outcome,
    alert,
    steps: JSON.stringify(steps),
    memory: JSON.stringify(memory),
    handover: handover && JSON.stringify(handover),
    updated_at: new Date().toISOString(),
  };
  await db
    .insertInto("progress")
    .values({ revision_id: revisionId, ...values })
    .onConflict((conflict) => conflict.column("revision_id").doUpdateSet(values))
    .execute();
  changed.add("reconciliations");
}

/** What the source's last revision with steps has left. */
export async function lastHandover({ db }: Reader, source: string): Promise<Handover | null> {
  const row = await db
    .selectFrom("revisions")
    .innerJoin("progress", "revision_id", "revisions.id")
    .select("handover")
    .where("source", "=", source)
    .orderBy("revisions.id", "desc")
    .limit(1)
    .executeTakeFirst();
  return row?.handover ? (JSON.parse(row.handover) as Handover) : null;
}

/** For a source that writes no more. Its unfinished revision ends there, and nothing is owed or to be announced. */
export async function abandonProgress({ db, changed }: Transaction, source: string): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable("progress")
    .set((row) => ({
      handover: null,
      alert: null,
      outcome: row
        .case()
        .when("outcome", "in", ["waiting", "running"])
        .then("replaced" as const)
        .else(row.ref("outcome"))
        .end(),
    }))
    .where("revision_id", "in", db.selectFrom("revisions").select("id").where("source", "=", source))
    .where((row) =>
      row.or([
        row("handover", "is not", null),
        row("outcome", "in", ["waiting", "running"]),
        row("alert", "is not", null),
      ]),
    )
    .executeTakeFirstOrThrow();
  if (numUpdatedRows > 0n) changed.add("reconciliations");
}

/** Whether a revision has begun to write, and has more to write or to run. */
export async function isMidway(reader: Reader, revisionId: string | null): Promise<boolean> {
  const progress = revisionId === null ? undefined : await findProgress(reader, revisionId);
  if (progress?.outcome !== "running" && progress?.outcome !== "waiting") return false;
  const states = progress.steps.filter(({ kind }) => kind !== "health").map(({ state }) => state);
  return (
    states.some((state) => state !== "done" && state !== "skipped") &&
    (progress.outcome === "running" || states.includes("done"))
  );
}

/** Whether the source's current revision wants this hook run. */
export async function isCalled({ db }: Reader, source: string, objectId: string): Promise<boolean> {
  const row = await db
    .selectFrom("sources")
    .innerJoin("progress", "progress.revision_id", "sources.revision_id")
    .select("memory")
    .where("name", "=", source)
    .executeTakeFirst();
  return row !== undefined && (JSON.parse(row.memory) as Memory).called.includes(objectId);
}

/** Oldest first. It leaves out what only puts drift back, and what ended unwritten. */
export async function membersOf({ db }: Reader, revisionId: string): Promise<Member[]> {
  const rows = await db
    .selectFrom("revision_members")
    .innerJoin("reconciliations", "id", "reconciliation_id")
    .select(["id", "object_id", ...REF_COLUMNS, "state", "verdict", "frozen", "votes", "message", "hook"])
    .where("revision_members.revision_id", "=", revisionId)
    .where("puts_back", "=", 0)
    .where("state", "not in", ["superseded", "resolved", "withdrawn"])
    .orderBy("reconciliation_id")
    .execute();
  return rows.map((row) => ({
    id: row.id,
    objectId: row.object_id,
    ref: refFrom(row),
    state: row.state,
    verdict: row.verdict,
    isFrozen: row.frozen === 1,
    isAutomatic: votesIn(row.votes).some(({ automatic }) => automatic),
    message: row.message,
    hook: row.hook,
  }));
}

/** Takes reconciliations out of the steps, since they turn out only to put drift back. */
export async function markPuttingBack({ db, changed }: Transaction, ids: readonly string[]): Promise<void> {
  const values = { puts_back: 1, updated_at: new Date().toISOString() } as const;
  for (const chunk of chunksOf(ids))
    await db.updateTable("reconciliations").set(values).where("id", "in", chunk).execute();
  changed.add("reconciliations");
}

export async function unplannedIn({ db }: Reader, source: string): Promise<Unplanned[]> {
  const rows = await db
    .selectFrom("objects")
    .select(["id", ...REF_COLUMNS, "verdict", "summary"])
    .where("source", "=", source)
    .where("verdict", "in", ["invalid", "unknown"])
    .where("claim", "is not", null)
    .where((row) => row.or([row("previous_hash", "is", null), row("previous_hash", "<>", row.ref("manifest_hash"))]))
    .orderBy("id")
    .execute();
  return rows.map((row) => ({ id: row.id, ref: refFrom(row), verdict: row.verdict, summary: row.summary }));
}

/** The namespaces of a source's objects. Null stands for the cluster-scoped ones. */
export async function placesIn({ db }: Reader, source: string): Promise<{ namespace: string | null }[]> {
  const rows = await db.selectFrom("objects").select("namespace").distinct().where("source", "=", source).execute();
  return rows.map(({ namespace }) => ({ namespace: namespace || null }));
}

/** The CRDs that come from a chart's `crds` folder. */
export async function chartDefinitionsIn({ db }: Reader, source: string): Promise<string[]> {
  const rows = await db
    .selectFrom("objects")
    .select(["id", "file"])
    .where("source", "=", source)
    .where("kind", "=", "CustomResourceDefinition")
    .execute();
  return rows.filter(({ file }) => /(^|\/)crds\//.test(file ?? "")).map(({ id }) => id);
}

/** By source, a text that changes with each decision, and with each move of a write. */
export async function decisionMarks({ db }: Reader, cluster: string): Promise<Map<string, string>> {
  const rows = await db
    .selectFrom("reconciliations")
    .select(["source", "state", "frozen", db.fn.countAll().as("count"), db.fn.max("updated_at").as("at")])
    .where("state", "in", ["approved", "applying", "failed", "rejected"])
    .where("cluster", "=", cluster)
    .where("requester", "is", null)
    .groupBy(["source", "state", "frozen"])
    .orderBy("state")
    .orderBy("frozen")
    .execute();
  const marks = new Map<string, string>();
  for (const row of rows) marks.set(row.source, `${marks.get(row.source) ?? ""} ${Object.values(row).join()}`);
  return marks;
}
