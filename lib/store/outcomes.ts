import { may } from "../model/may";
import type { Revision, RevisionOutcome, RevisionRow, Step } from "../model/records";
import { messageAsSeen } from "./as-seen";
import type { Tables } from "./db/tables";
import { findProgress, membersOf } from "./progress";
import type { Reader, Transaction } from "./store";

type Whose = Pick<RevisionRow, "id" | "source" | "cluster">;
type Place = Whose & Pick<RevisionRow, "current" | "counts">;
export type Course = Pick<Revision, "outcome" | "stoppedAt" | "operation" | "steps">;

/** A current revision at which someone has to act. */
export interface Alert {
  revisionId: string;
  source: string;
  cluster: string;
  alert: string;
}

export function isOver({ state }: Pick<Step, "state">): boolean {
  return state === "done" || state === "skipped";
}

/** A revision's outcome and steps, as the reader may see them. */
export async function courseOf(reader: Reader, revision: Place): Promise<Course> {
  const progress = await findProgress(reader, revision.id);
  if (!progress)
    return { outcome: await outcomeWithoutSteps(reader, revision), stoppedAt: null, operation: null, steps: [] };

  const isLive = revision.current && progress.outcome !== "replaced";
  const all = isLive ? progress.steps : await asLeft(reader, revision.id, progress.steps);
  const steps = await stepsAsSeen(reader, revision, all);
  const isStopped = progress.outcome === "failed" || (isLive && progress.alert !== null);
  return {
    outcome: ended(progress.outcome, revision),
    stoppedAt: (isStopped && steps.find((step) => !isOver(step))) || null,
    operation: progress.memory.operation,
    steps,
  };
}

function ended(outcome: RevisionOutcome, { current }: Place): RevisionOutcome {
  return !current && (outcome === "waiting" || outcome === "running") ? "replaced" : outcome;
}

/** For a revision that changes nothing, is only observed, or is still being planned. */
async function outcomeWithoutSteps(reader: Reader, revision: Place): Promise<RevisionOutcome> {
  const states = new Set((await membersOf(reader, revision.id)).map(({ state }) => state));
  if (states.has("failed")) return "failed";
  if (revision.counts.unknown > 0 || states.has("pending") || states.has("approved") || states.has("applying"))
    return ended("waiting", revision);
  if (revision.counts.invalid > 0) return "failed";
  return states.has("rejected") ? "rejected" : "healthy";
}

/** The runner has moved on, but a hook that it had started runs to its end. */
async function asLeft(reader: Reader, revisionId: string, steps: Step[]): Promise<Step[]> {
  const isOpen = ({ state }: Step): boolean => ["upcoming", "waiting", "running"].includes(state);
  const members = steps.some(isOpen) ? await membersOf(reader, revisionId) : [];
  return steps.map((step): Step => {
    const left = { ...step, actions: [], deadline: null };
    if (!isOpen(step)) return left;
    const state = members.find(({ objectId }) => objectId === step.id)?.state;
    if (state === "applying") return { ...left, state: "running" };
    if (state === "applied") return { ...left, state: "done", message: null };
    return { ...left, state: "skipped", message: "The revision was replaced before this step had ended." };
  });
}

/** Someone who sees a part of a source learns that there is a step, and nothing of its objects. */
async function stepsAsSeen(reader: Reader, { id, source, cluster }: Whose, steps: Step[]): Promise<Step[]> {
  const { grants } = reader;
  if (!grants) return steps;
  const seen = new Set((await membersOf(reader, id)).map((member) => member.id));
  return steps.map((step) => {
    const isSeen = may({ grants }, "viewer", { source, cluster, namespace: step.object?.namespace ?? null });
    return {
      ...step,
      reconciliationIds: step.reconciliationIds.filter((each) => seen.has(each)),
      object: isSeen ? step.object : null,
      message: isSeen && step.message !== null ? messageAsSeen({ grants }, step.message, { cluster }) : null,
    };
  });
}

/** The step that has to end before a reconciliation's own can begin. */
export async function stepBefore(
  reader: Reader,
  { id, source, cluster }: { id: string; source: string; cluster: string },
): Promise<Step | null> {
  const row = await reader.db.selectFrom("sources").select("revision_id").where("name", "=", source).executeTakeFirst();
  const revisionId = row?.revision_id ?? "";
  const steps = (await findProgress(reader, revisionId))?.steps ?? [];
  const own = steps.find(({ reconciliationIds }) => reconciliationIds.includes(id));
  const first = steps.find((step) => !isOver(step));
  if (own?.state !== "upcoming" || !first || first === own) return null;
  const [seen = null] = await stepsAsSeen(reader, { id: revisionId, source, cluster }, [first]);
  return seen;
}

/** With `untold`, only those that are not in the outbox yet. */
export async function alertsIn({ db }: Reader, { untold = false } = {}): Promise<Alert[]> {
  return db
    .selectFrom("sources")
    .innerJoin("progress", "progress.revision_id", "sources.revision_id")
    .select(["progress.revision_id as revisionId", "name as source", "cluster", "alert"])
    .where("alert", "is not", null)
    .$if(untold, (all) =>
      all.where((row) => row.or([row("announced", "is", null), row("announced", "<>", row.ref("alert"))])),
    )
    .$narrowType<{ alert: string }>()
    .execute();
}

export async function markTold({ db }: Transaction, { revisionId, alert }: Alert): Promise<void> {
  await db.updateTable("progress").set({ announced: alert }).where("revision_id", "=", revisionId).execute();
}

/** The outcomes of a cluster's current revisions, where those have steps. */
export async function countOutcomes(
  { db }: Reader,
  cluster: string,
): Promise<{ key: Tables["progress"]["outcome"]; count: number | string | bigint }[]> {
  return db
    .selectFrom("sources")
    .innerJoin("progress", "progress.revision_id", "sources.revision_id")
    .select(["outcome as key", db.fn.countAll().as("count")])
    .where("cluster", "=", cluster)
    .groupBy("outcome")
    .execute();
}
