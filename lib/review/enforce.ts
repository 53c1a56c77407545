import { ApiError } from "../model/error";
import type { Identity, Policy } from "../model/records";
import { TRANSITIONS, type ReconciliationState } from "../model/states";
import { describeFreeze, describeTime, needsConfirmation } from "../model/why-not";
import type { Plan } from "../plan/types";
import { judge, type Case, type Judgement, type Vote } from "../policy/judge";
import { looksInside, matchesPlace, type Place } from "../policy/match";
import {
  automaticRecord,
  clearPendingVotes,
  findCandidates,
  idsApprovedBy,
  idsToJudge,
  outdatePlansInFlight,
  plansOf,
  saveStandings,
  wasLive,
  type Candidate,
  type Standing,
} from "../store/approvals";
import { chunksOf } from "../store/db/bulk";
import { declare, storedPolicies } from "../store/declarations";
import { foughtPaths, placeOf } from "../store/fights";
import { appendHistory } from "../store/history";
import { stirredAt } from "../store/loads";
import { storedRejections } from "../store/rejections";
import type { Reader, Store, Transaction } from "../store/store";
import { submittersOf } from "../store/submissions";
import { tokenIdOf } from "../store/tokens";
import { idsThatCanTake, transition } from "../store/transitions";
import { listOf } from "../text/wording";
import { recheckerOf, type Recheck } from "./approvers";

/** Within one revision, more than this many in the period means that something keeps undoing the write. */
const MOST_AUTOMATIC = 3;
/** A gate has no revisions, and a rollout or an autoscaler takes many steps. */
const MOST_AUTOMATIC_AT_GATE = 60;
const AUTOMATIC_PERIOD_MS = 60 * 60 * 1000;
/** Longer than a writer is likely to pause in the middle of a file. */
export const QUIET_FOLDER_SECONDS = 10;

interface Move {
  event: "approve" | "reaffirm" | "lapse";
  message: string | null;
}

interface News {
  vote?: { by: Identity; override: boolean };
  /** The plan that is about to be written. */
  fresh?: Plan;
}

interface Voiding {
  /** All of them unless given. */
  cluster?: string;
  /** `lapse` leaves the writes in flight alone. */
  event: "lapse" | "void";
  message: string;
}

/**
 * Judges open reconciliations by the policies, with one more approval if it is given, and moves each to the state
 * that follows. Nothing becomes `approved` in any other way. Gives the standing of each by its id.
 */
export async function enforce(
  transaction: Transaction,
  ids: readonly string[],
  news: News = {},
): Promise<Map<string, Standing & { state: ReconciliationState }>> {
  const policies = await storedPolicies(transaction);
  const now = Date.now();
  const recheck = recheckerOf(transaction);
  const results = new Map<string, Standing & { state: ReconciliationState }>();
  for (const chunk of chunksOf(ids)) {
    const judged = [];
    for (const candidate of await findCandidates(transaction, chunk))
      judged.push({ candidate, standing: await standingOf(transaction, policies, candidate, now, news, recheck) });
    await saveStandings(transaction, judged);

    const moves = new Map<string, Move & { ids: string[] }>();
    for (const { candidate, standing } of judged) {
      const move = moveOf(candidate, standing);
      results.set(candidate.id, { ...standing, state: move ? TRANSITIONS[move.event].to : candidate.state });
      if (!move) continue;
      const key = `${move.event} ${move.message}`;
      const alike = moves.get(key) ?? { ...move, ids: [] };
      alike.ids.push(candidate.id);
      moves.set(key, alike);
    }
    for (const { ids: moved, event, message } of moves.values()) await transition(transaction, moved, event, message);
  }
  return results;
}

/** As `enforce`, but at no cost with no policy: only a decision or `recheckApprovals` can then change anything. */
export async function reconsider(transaction: Transaction, ids: readonly string[]): ReturnType<typeof enforce> {
  return enforce(transaction, (await storedPolicies(transaction)).length > 0 ? ids : []);
}

/**
 * Call it when people's roles, groups or tokens may have changed, or this person's. Says how many reconciliations lost
 * the person's approval.
 */
export async function recheckApprovals(transaction: Transaction, person?: string): Promise<number> {
  const standings = await enforce(transaction, await idsApprovedBy(transaction, person));
  return [...standings.values()].filter(({ votes }) => votes.every((vote) => vote.person !== person)).length;
}

/** The writer's last question. If the answer is no, the reconciliation is pending or frozen, and so no longer due. */
export async function isClearToWrite(store: Store, id: string, fresh: Plan): Promise<boolean> {
  if ((await storedPolicies(store)).length === 0) return true;
  const standing = (await store.batched((transaction) => enforce(transaction, [id], { fresh }))).get(id);
  return standing?.state === "approved" && !standing.approval?.frozen;
}

/** Whether a policy has to know what deleting this object would take along. */
export async function isWatchedInside(reader: Reader, place: Place): Promise<boolean> {
  return (await storedPolicies(reader)).some((policy) => looksInside(policy, place));
}

/** The same question about a write that is under way. It moves nothing, whatever the answer. */
export async function isClearToResend(reader: Reader, id: string, fresh: Plan): Promise<boolean> {
  const [candidate] = await findCandidates(reader, [id], ["applying"]);
  if (!candidate) return false;
  const { near, facts } = await caseOf(reader, await storedPolicies(reader), candidate, fresh);
  const { votes, voided } = await heldVotes(candidate, near, recheckerOf(reader));
  const { approval, lapsed } = judge(near, { ...facts, votes }, Date.now());
  return voided.length + lapsed.length === 0 && approval.needs === null && !approval.frozen;
}

/** Parts a reconciliation's approvals into those that their givers may still give, and the rest. */
async function heldVotes(
  { votes: given, place }: Candidate,
  near: Policy[],
  recheck: Recheck,
): Promise<{ votes: Vote[]; voided: Judgement["lapsed"] }> {
  const votes: Vote[] = [];
  const voided: Judgement["lapsed"] = [];
  for (const vote of given) {
    const outcome = await recheck(vote, place, near);
    if ("vote" in outcome) votes.push(outcome.vote);
    else voided.push({ vote, reason: outcome.reason });
  }
  return { votes, voided };
}

function moveOf({ state, standing: before }: Candidate, { votes, approval }: Standing): Move | null {
  if (state === "rejected") return null;
  const isApproved = approval ? approval.needs === null : votes.length > 0;
  if (!isApproved) return state === "approved" ? { event: "lapse", message: null } : null;
  if (state === "approved" && before.approval === (approval && JSON.stringify(approval))) return null;
  const message = approval?.frozen ? describeFreeze(approval.frozen) : null;
  return { event: state === "approved" ? "reaffirm" : "approve", message };
}

async function standingOf(
  transaction: Transaction,
  policies: Policy[],
  candidate: Candidate,
  now: number,
  { vote: given, fresh }: News,
  recheck: Recheck,
): Promise<Standing> {
  const { id, state } = candidate;
  const { near, facts } = await caseOf(transaction, policies, candidate, fresh);
  const held = await heldVotes(candidate, near, recheck);
  let { votes } = held;
  let judgement = judge(near, { ...facts, votes }, now);
  for (const { vote, reason } of [...held.voided, ...judgement.lapsed]) {
    votes = votes.filter((other) => other !== vote);
    await appendHistory(transaction, [id], { type: "approval-lapsed", message: `Approval by ${vote.name}: ${reason}` });
  }

  const add = (vote: Omit<Vote, "at">): Judgement => {
    votes = [...votes.filter(({ person }) => person !== vote.person), { ...vote, at: now }];
    return judge(near, { ...facts, votes }, now);
  };
  if (given) {
    const { person, name, groups, email } = given.by;
    const waives = given.override ? judgement.approval.policies : [];
    const token = tokenIdOf(given.by);
    const vote = { person, name, email, groups, token, automatic: false, waives, at: now };
    // The caller was identified before this transaction, and perhaps by a replica with older roles.
    const outcome = await recheck(vote, candidate.place, near);
    if ("reason" in outcome)
      throw new ApiError("forbidden", `The approval by ${name} would not count. ${outcome.reason}`);
    judgement = add(outcome.vote);
  } else if (state === "pending" && judgement.approval.needs !== null && judgement.automaticBy.length > 0) {
    const restraint = await restraintOn(transaction, candidate, now);
    if (restraint) {
      judgement.approval.notAutomatic = restraint.reason;
      judgement.changesAt = Math.min(judgement.changesAt, restraint.until);
    } else {
      const name = `policy ${listOf(judgement.automaticBy)}`;
      await appendHistory(transaction, [id], { type: "auto-approved", by: name });
      judgement = add({ person: "", name, email: null, groups: [], automatic: true, waives: [] });
    }
  }
  const { approval, changesAt } = judgement;
  return { votes, approval: approval.policies.length > 0 ? approval : null, changesAt };
}

async function caseOf(
  reader: Reader,
  policies: Policy[],
  { id, objectId, verdict, place }: Candidate,
  fresh: Plan | undefined,
): Promise<{ near: Policy[]; facts: Omit<Case, "votes"> }> {
  const mayDelete = needsConfirmation({ verdict }) || place.kind === "StatefulSet";
  const near = policies.filter((policy) => matchesPlace(policy, place) || (mayDelete && looksInside(policy, place)));
  const plans = near.length > 0 ? [...(await plansOf(reader, id)), ...(fresh ? [fresh] : [])] : [];
  const submitters = near.some((policy) => policy.notBySubmitter) ? await submittersOf(reader, objectId, id) : [];
  const isAutomatic = near.some((policy) => policy.automatic);
  const fought = isAutomatic ? await foughtPaths(reader, placeOf(place.cluster, place)) : [];
  const wasThere = isAutomatic && plans[0]?.verdict === "create" && (await wasLive(reader, objectId));
  return { near, facts: { place, plans, submitters, fought, wasLive: wasThere } };
}

async function restraintOn(
  transaction: Transaction,
  { id, objectId, isGated, place }: Candidate,
  now: number,
): Promise<{ reason: string; until: number } | null> {
  const most = isGated ? MOST_AUTOMATIC_AT_GATE : MOST_AUTOMATIC;
  const { rejected, approvedAt } = await automaticRecord(transaction, objectId, most);
  if (rejected || (await storedRejections(transaction, id)).length > 0)
    return { reason: "Someone rejected a change to this object.", until: Infinity };
  if ((await stirredAt(transaction, place.source)) !== null) {
    const reason = `Its folder has to load unchanged for ${QUIET_FOLDER_SECONDS} s first, since a file may be half saved.`;
    return { reason, until: Infinity };
  }
  const until = (approvedAt[most - 1] ?? -Infinity) + AUTOMATIC_PERIOD_MS;
  if (until <= now) return null;
  const cause = `It was approved automatically ${most} times within an hour${isGated ? "" : ", and did not stay in sync"}`;
  return { reason: `${cause}, so that is paused until ${describeTime(new Date(until).toISOString())}.`, until };
}

/** Takes approvals back, parts of a quorum too, and says how many writes need approving again. Rejections stay. */
export async function voidApprovals(transaction: Transaction, { event, message, ...place }: Voiding): Promise<number> {
  const ids = await idsThatCanTake(transaction, event, place);
  await outdatePlansInFlight(transaction, ids);
  const voided = await transition(transaction, ids, event, message);
  await enforce(transaction, await clearPendingVotes(transaction, place));
  return voided;
}

/** Puts the configuration's policies in force, for what was approved under earlier ones too. */
export function declarePolicies(store: Store, policies: readonly Policy[]): Promise<void> {
  return store.transaction(async (transaction) => {
    if (await declare(transaction, "policies", policies)) await enforce(transaction, await idsToJudge(transaction));
  });
}
