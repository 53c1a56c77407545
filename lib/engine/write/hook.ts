import { endingOf, hookOf, runsToAnEnd, type Hook, type HookEnding } from "../../kinds/hooks";
import { DATA_HOLDERS, NEVER_RECREATED } from "../../kinds/recreation";
import { hasTtl } from "../../kinds/workloads";
import { describeRef, groupKindOf, identityOf, refOf, type KubeObject } from "../../manifest/identity";
import { get } from "../../manifest/json";
import { DEFAULT_STEP_SECONDS } from "../../model/records";
import { findHookRun, saveHookRun } from "../../store/hook-runs";
import { findOpen, type OpenReconciliation } from "../../store/plans";
import { findSource } from "../../store/sources";
import { intentOf } from "../../store/writes";
import { describeLimit } from "../../text/wording";
import { describeDeletion, isBeingDeleted, uidOf } from "../queue/situation";
import { intentFor, planAgain, planToResend } from "./apply";
import { reasonOf, waiting, type Attempt, type Intent, type Outcome } from "./attempt";
import { deleteHookObject } from "./hook-cleanup";
import { hasCompletedByEvents, reportOn, uidByEvents } from "./hook-report";
import type { HookWatches } from "./hook-watches";

/** A hook's reconciliation is `applying` from before its create until it has ended, and this says how far it has got. */
interface HookIntent extends Intent {
  source: string;
  object: KubeObject;
  limitMs: number;
  /** The uid of what an earlier run left, and is replaced. */
  old?: string | undefined;
  /** Stored before the create is sent. */
  sentAt: number;
  /** Of its live object, once that has been seen. */
  uid?: string;
  /** Set, with its report stored, once it has failed. */
  failure?: string;
}

const GONE = "It was deleted before Driftgate saw how it ended.";
const UNKNOWN =
  "Driftgate was stopped as it created the hook, which may since have run and been removed by its time to live.";

/** `apply`, for a hook: it is created, and applied only once it has succeeded. It may be called any number of times. */
export async function runHook(attempt: Attempt, watches: HookWatches): Promise<Outcome> {
  const { context, due } = attempt;
  const open = await findOpen(context.store, due.objectId);
  if (open?.id !== due.id) return { kind: "over" };
  if (open.state === "approved") return begin(attempt, watches);
  if (open.state !== "applying") return { kind: "over" };
  const intent = (await intentOf(context.store, due.id)) as HookIntent | null;
  return intent ? resume(attempt, watches, intent, open) : { kind: "again" };
}

async function begin(attempt: Attempt, watches: HookWatches): Promise<Outcome> {
  const { context, due } = attempt;
  const checked = await planAgain(attempt);
  if (checked.kind !== "cleared") return checked;
  const { write, wanted } = checked.fresh;
  if (write.verb !== "create") throw new Error("A hook's plan is always a create.");
  const { object } = write;
  const read = await context.cluster.actingAs(wanted.source.serviceAccount).read(refOf(object));
  if (read.kind === "failed") return waiting(read.message);
  const old = read.kind === "found" ? read.object : null;
  const seconds = (await findSource(context.store, due.source))?.stepTimeoutSeconds ?? DEFAULT_STEP_SECONDS;
  const ownSeconds = Number(get(object, "spec", "activeDeadlineSeconds") ?? 0);
  const intent: HookIntent = {
    ...(await intentFor(context, checked)),
    source: wanted.source.name,
    object,
    limitMs: Math.max(seconds, ownSeconds) * 1000,
    old: old ? uidOf(old) : undefined,
    sentAt: Date.now(),
  };

  const isRetry = (await findHookRun(context.store, due.id))?.hasFailed ?? false;
  const isHeld = context.registry
    .inSource(intent.source)
    .some((other) => !other.wanted.hook && identityOf(other.wanted.ref) === identityOf(refOf(object)));
  const way = old ? wayPast(old, hookIn(intent), { isRetry, isHeld }) : ({ kind: "replace" } as const);
  if (way.kind === "wait") return waiting(way.message);
  if (!(await attempt.storeIntent(intent, "start"))) return { kind: "over" };
  if (way.kind === "replace") return create(attempt, watches, intent, old);
  return end(attempt, intent, way.kind === "keep" ? { kind: "succeeded" } : way, old);
}

/** What becomes of an object that has the hook's name. Only what is itself a hook, and holds no data, is ever replaced. */
function wayPast(
  old: KubeObject,
  { deletions, deployer }: Hook,
  { isRetry, isHeld }: Record<"isRetry" | "isHeld", boolean>,
): { kind: "replace" } | { kind: "keep" } | { kind: "wait"; message: string } | { kind: "failed"; message: string } {
  const name = describeRef(refOf(old));
  if (isBeingDeleted(old)) return { kind: "wait", message: describeDeletion(old) };
  if (groupKindOf(old) in NEVER_RECREATED || groupKindOf(old) in DATA_HOLDERS) return { kind: "keep" };
  if (isHeld && !runsToAnEnd(old)) return { kind: "keep" };
  if (hookOf(old) === null) return { kind: "failed", message: `${name} exists and is no hook, so it is not replaced.` };
  if (isRetry) return { kind: "replace" };
  const ending = endingOf(old, deployer);
  const isAtWork = Number(get(old, "status", "ready") ?? 0) > 0 || get(old, "status", "phase") === "Running";
  if (!ending && isAtWork) return { kind: "wait", message: `${name} is still running, and is not cut short.` };
  if (deletions.includes("before-creation") || (ending && deletions.includes(ending.kind))) return { kind: "replace" };
  return {
    kind: "failed",
    message: `${name} is left from an earlier run, and its delete policy keeps it. A retry replaces it.`,
  };
}

async function create(
  attempt: Attempt,
  watches: HookWatches,
  intent: HookIntent,
  old: KubeObject | null,
): Promise<Outcome> {
  const cluster = attempt.context.cluster.actingAs(intent.account);
  const deleted = old && (await deleteHookObject(cluster, refOf(old), uidOf(old)));
  if (deleted?.kind === "wait") return waiting(deleted.reason);
  if (deleted?.kind === "failed") return end(attempt, intent, { kind: "failed", message: deleted.reason }, old);

  const answer = await cluster.create(intent.object, { dryRun: false });
  if (answer.kind === "accepted")
    return answer.object ? follow(attempt, watches, intent, answer.object) : { kind: "again" };
  const message = reasonOf(answer, intent.object);
  const mayPass = answer.kind === "refused" ? answer.reason === "AlreadyExists" : answer.doubt.cause !== "forbidden";
  return mayPass ? waiting(message) : end(attempt, intent, { kind: "failed", message }, null);
}

/** Decides from the cluster where the hook stands, as after a crash, a lost answer or a change to its object. */
async function resume(
  attempt: Attempt,
  watches: HookWatches,
  intent: HookIntent,
  open: OpenReconciliation,
): Promise<Outcome> {
  const { context, due } = attempt;
  if (intent.cluster !== context.cluster.fingerprint)
    return waiting("This hook began on another cluster of the same name. It is settled once that one is served again.");
  if (intent.failure !== undefined) return fail(attempt, intent, intent.failure);
  const cluster = context.cluster.actingAs(intent.account);
  const read = await cluster.read(refOf(intent.object));
  if (read.kind === "failed") return waiting(read.message);
  const live = read.kind === "found" ? read.object : null;
  const isOwn =
    live && (intent.uid === undefined ? uidOf(live) !== intent.old && hookOf(live) : uidOf(live) === intent.uid);
  if (live && isOwn) return follow(attempt, watches, intent, live);

  if (intent.uid !== undefined) {
    const last = watches.lastSeen(due.id);
    const seen = last && endingOf(last, hookIn(intent).deployer);
    const hasCompleted = !seen && (await hasCompletedByEvents(cluster, refOf(intent.object), intent.uid));
    return end(
      attempt,
      intent,
      seen ?? (hasCompleted ? { kind: "succeeded" } : { kind: "failed", message: GONE }),
      last ?? null,
    );
  }
  if (live && uidOf(live) === intent.old && isBeingDeleted(live)) {
    const message = describeDeletion(live);
    return Date.now() < intent.sentAt + intent.limitMs
      ? waiting(message)
      : end(attempt, intent, { kind: "failed", message }, null);
  }
  const ttlMs = hasTtl(intent.object) ? Number(get(intent.object, "spec", "ttlSecondsAfterFinished")) * 1000 : Infinity;
  if (!live && Date.now() - intent.sentAt > ttlMs) {
    const uid = await uidByEvents(cluster, refOf(intent.object), intent);
    if (uid === undefined) return end(attempt, intent, { kind: "failed", message: UNKNOWN }, null);
    if (uid !== null) return resume(attempt, watches, { ...intent, uid }, open);
  }
  // It was never created. All that `begin` checks may have changed since.
  if (live && uidOf(live) !== intent.old) return attempt.unwritten();
  const again = { ...intent, sentAt: Date.now() };
  if (!(await planToResend(attempt, open))) return attempt.unwritten();
  return (await attempt.storeIntent(again, "resume")) ? create(attempt, watches, again, live) : { kind: "over" };
}

async function follow(attempt: Attempt, watches: HookWatches, given: HookIntent, live: KubeObject): Promise<Outcome> {
  const intent = { ...given, uid: uidOf(live) };
  const deadline = intent.sentAt + intent.limitMs;
  const late = { kind: "failed", message: `It did not end within ${describeLimit(intent.limitMs)}.` } as const;
  const ending = endingOf(live, hookIn(intent).deployer) ?? (Date.now() >= deadline ? late : null);
  if (ending) return end(attempt, intent, ending, live);
  watches.watch(attempt.due, attempt.context.cluster.actingAs(intent.account), live, deadline);
  if (given.uid === undefined) await attempt.storeIntent(intent, "resume");
  return { kind: "running", message: "The hook is running." };
}

async function end(
  attempt: Attempt,
  intent: HookIntent,
  ending: HookEnding,
  live: KubeObject | null,
): Promise<Outcome> {
  const { context, due } = attempt;
  const run = { name: intent.object.metadata.name, uid: intent.uid ?? null };
  if (ending.kind === "succeeded") {
    await context.store.batched((transaction) => saveHookRun(transaction, due.id, { ...run, report: null }));
    return attempt.applied(intent);
  }
  const { report, hidden } = await reportOn(context, intent, intent.uid === undefined ? null : live);
  await context.store.batched((transaction) => saveHookRun(transaction, due.id, { ...run, report }));
  const failed = { ...intent, failure: hidden(ending.message) };
  return (await attempt.storeIntent(failed, "resume")) ? fail(attempt, failed, failed.failure) : { kind: "over" };
}

async function fail(attempt: Attempt, intent: HookIntent, failure: string): Promise<Outcome> {
  if (intent.uid !== undefined && hookIn(intent).deletions.includes("failed")) {
    const deleted = await deleteHookObject(
      attempt.context.cluster.actingAs(intent.account),
      refOf(intent.object),
      intent.uid,
    );
    if (deleted.kind === "wait") return waiting(`${failure} ${deleted.reason}`);
  }
  return attempt.failed(failure);
}

function hookIn({ desired }: HookIntent): Hook {
  const hook = hookOf(desired.manifest);
  if (!hook) throw new Error("The manifest is no hook.");
  return hook;
}
