import PQueue from "p-queue";
import { objectRowSchema, type KeepRequest, type RulePreview } from "../api/contract";
import { ApiError } from "../api/error";
import { describeRef, groupOf, type ObjectRef } from "../manifest/identity";
import type { Field } from "../plan/plan";
import { ruleApplies, type Rule } from "../plan/rule";
import { giveWay } from "../sources/give-way";
import { getObject } from "../store/objects";
import { assess, targetOf, type Context } from "./assess";
import { compareLocally } from "./compare";
import type { Entry } from "./registry";
import { situate } from "./situation";

const CONCURRENT_PLANS = 16;

/** Makes the rule that keeps a field, and finds what it silences by planning with it. Nothing is stored or written. */
export async function previewRule(context: Context, source: string, request: KeepRequest): Promise<RulePreview> {
  const object = await getObject(context.store, request.objectId);
  if (object.source !== source) throw new ApiError("not-found", "This source has no such object.");
  const field = object.plan.fields.find(({ path, triggers }) => triggers && path === request.path);
  if (!field || !object.plan.observed)
    throw new ApiError("invalid-request", `That field of ${describeRef(object)} triggers no update now.`);

  const rule = ruleKeeping(object, field, request.scope);
  const differing = context.registry
    .inSource(source)
    .filter(({ verdict }) => verdict === "update" || verdict === "recreate" || verdict === "invalid");
  const slots = new PQueue({ concurrency: CONCURRENT_PLANS });
  const effects = await slots.addAll(differing.map((entry) => () => effectOn(context, entry, rule)));
  const items = effects.filter((effect) => effect !== null);
  return { rule, items: items.sort((a, b) => describeRef(a.object).localeCompare(describeRef(b.object))) };
}

function ruleKeeping(ref: ObjectRef, { path, manager }: Field, scope: KeepRequest["scope"]): Rule {
  const { apiVersion, kind, namespace, name } = ref;
  const ofKind = { group: groupOf(apiVersion), kind };
  switch (scope) {
    case "object":
      return { match: { ...ofKind, ...(namespace !== null && { namespace }), name }, paths: [path], compare: "ignore" };
    case "kind":
      return { match: ofKind, paths: [path], compare: "ignore" };
    case "manager":
      if (manager === undefined)
        throw new ApiError(
          "invalid-request",
          "The cluster names no manager for this field. Keep it by object or kind.",
        );
      return { managers: [manager], compare: "ignore" };
  }
}

async function effectOn(context: Context, entry: Entry, rule: Rule): Promise<RulePreview["items"][number] | null> {
  const { cluster, registry, store } = context;
  await giveWay();
  const wanted = { ...entry.wanted, rules: [...entry.wanted.rules, rule] };
  const target = targetOf(entry, wanted);
  if (!ruleApplies(rule, target.desired)) return null;
  const situation = await situate(cluster, registry, entry, false);
  if (situation.kind !== "comparable") return null;
  // This spares the dry runs of the objects in which no rule catches anything.
  if (!compareLocally(target, situation).fields.some((field) => field.class === "ignored")) return null;

  const { plan, summary } = await assess(context, entry, wanted, situation);
  if (plan.verdict === "unknown")
    throw new ApiError("unavailable", `The rule's effect on ${describeRef(wanted.ref)} cannot be told: ${summary}`);
  const remaining = new Set(plan.fields.filter(({ triggers }) => triggers).map(({ path }) => path));
  const object = await getObject(store, entry.id);
  const fields = object.plan.fields.filter(({ path, triggers }) => triggers && !remaining.has(path));
  return fields.length > 0
    ? { object: objectRowSchema.parse(object), fields, inSync: plan.verdict === "in-sync" }
    : null;
}
