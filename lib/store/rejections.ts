import { groupBy } from "../manifest/group-by";
import { entriesAt, equal, get, isObject, type Json } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import { holdsMask } from "../manifest/secret";
import type { Rejection } from "../model/records";
import type { Digest } from "../plan";
import { isDrift, type Field, type Plan } from "../plan/types";
import type { Reader } from "./store";

/** A frozen plan. */
export interface Proposed {
  plan: Plan;
  digest: Digest;
}

const MOST_REJECTIONS = 10;
const MOST_OUTCOMES = 20;
const LAST_INDEX = /\[\d+\]$/;

/**
 * The object's earlier rejections that still stand against this plan, newest first. One stands until it is reopened, or
 * an approval has written what it refused. Refusing to put drift back ends with that drift.
 */
export async function rejectionsOf(reader: Reader, objectId: string, proposed: Proposed): Promise<Rejection[]> {
  const decisions = await reader.db
    .selectFrom("history")
    .innerJoin("reconciliations as it", "it.id", "history.reconciliation_id")
    .select(["it.id", "it.digest", "history.type", "history.actor", "history.created_at", "history.comment"])
    .where("history.object_id", "=", objectId)
    .where("history.type", "in", ["rejected", "reopened"])
    .orderBy("history.id", "desc")
    .execute();
  // Of the decisions on one change, only the last counts.
  const lastOf = new Map(decisions.toReversed().map((decision) => [decision.digest, decision]));
  const standing = decisions.filter((one) => one.type === "rejected" && lastOf.get(one.digest) === one);
  if (standing.length === 0) return [];

  const outcomes = await outcomesOf(reader, objectId);
  const rejections: Rejection[] = [];
  for (const { id, actor, created_at: at, comment } of standing.slice(0, MOST_REJECTIONS)) {
    const rejected = await frozen(reader, id);
    const since = outcomes.filter((outcome) => outcome.id >= id);
    const written = since.filter(({ state }) => state === "applied").map(proposedIn);
    const paths = refusedIn(proposed, rejected, { written, wasInSync: since.length > 0 });
    if (paths === null) continue;
    const isWhole = paths.length === 0 || paths.length === triggersOf(proposed).length;
    const identical = isWhole && rejected.digest.digest === proposed.digest.digest;
    rejections.push({ reconciliationId: id, by: actor ?? "", at, comment, paths, identical });
  }
  return rejections;
}

/** The fields of `proposed` that were refused. Empty for the whole object, and null if nothing was. */
function refusedIn(
  proposed: Proposed,
  rejected: Proposed,
  { written, wasInSync }: { written: Proposed[]; wasInSync: boolean },
): string[] | null {
  const hasEnded = (field: Field): boolean => wasInSync && isDrift(field);
  const { verdict } = rejected.plan;
  if (verdict === "create" || verdict === "delete") {
    const isOver = triggersOf(rejected).some(hasEnded) || written.some(({ plan }) => plan.verdict === verdict);
    return proposed.plan.verdict === verdict && !isOver ? [] : null;
  }
  const overruled = new Set(written.flatMap((write) => repeatsIn(write, rejected).map(([, refused]) => refused)));
  const repeats = repeatsIn(proposed, rejected).filter(([, refused]) => !hasEnded(refused) && !overruled.has(refused));
  return repeats.length > 0 ? [...new Set(repeats.map(([{ path }]) => path))] : null;
}

/** Pairs each field that asks again for what a rejected field asked for with that one. */
function repeatsIn(later: Proposed, rejected: Proposed): [Field, Field][] {
  const placeOf = ({ path }: Field): string => path.replace(LAST_INDEX, "");
  const refused = groupBy(triggersOf(rejected), placeOf);
  const pairs = triggersOf(later).flatMap((field) =>
    (refused.get(placeOf(field)) ?? [])
      .filter((old) => asksAgain(field, old))
      .map((old): [Field, Field] => [field, old]),
  );
  // All masks look alike. The digests' keyed hashes tell whether any of those writes is the same.
  const plain = pairs.filter(([{ desired = null }]) => !holdsMask(printJson(desired)));
  const hashes = new Set(rejected.digest.writes);
  const shared = later.digest.writes.filter((write) => hashes.has(write)).length;
  const explained = plain.filter(([a, b]) => equal(a.observed, b.observed) && equal(a.desired, b.desired)).length;
  return shared > explained ? pairs : plain;
}

function asksAgain(field: Field, old: Field): boolean {
  if (old.desired !== undefined) return isPartOf(old.desired, field.desired);
  // An item that is removed is known by its value, since its index may have shifted.
  return field.desired === undefined && (!LAST_INDEX.test(old.path) || equal(field.observed, old.observed));
}

/** A section that the live object lacks is one field, and may have grown since. */
function isPartOf(part: Json, whole: Json | undefined): boolean {
  if (!isObject(part) || !isObject(whole) || entriesAt(part).length === 0) return equal(part, whole);
  return entriesAt(part).every(([key, value]) => isPartOf(value, get(whole, key)));
}

function triggersOf({ plan }: Proposed): Field[] {
  return plan.fields.filter(({ triggers }) => triggers);
}

/** The latest reconciliations after which the object was in sync. */
function outcomesOf(
  { db }: Reader,
  objectId: string,
): Promise<{ id: string; state: string; plan: string; digest_parts: string }[]> {
  return db
    .selectFrom("reconciliations")
    .select(["id", "state", "plan", "digest_parts"])
    .where("object_id", "=", objectId)
    .where("state", "in", ["applied", "resolved"])
    .orderBy("id", "desc")
    .limit(MOST_OUTCOMES)
    .execute();
}

async function frozen({ db }: Reader, id: string): Promise<Proposed> {
  const row = db.selectFrom("reconciliations").select(["plan", "digest_parts"]).where("id", "=", id);
  return proposedIn(await row.executeTakeFirstOrThrow());
}

function proposedIn({ plan, digest_parts }: { plan: string; digest_parts: string }): Proposed {
  return { plan: parseJson(plan) as unknown as Plan, digest: parseJson(digest_parts) as unknown as Digest };
}

/** Those that stood against a reconciliation as it opened. */
export async function storedRejections({ db }: Reader, id: string): Promise<Rejection[]> {
  const row = await db.selectFrom("reconciliations").select("rejections").where("id", "=", id).executeTakeFirst();
  return JSON.parse(row?.rejections ?? "[]") as Rejection[];
}
