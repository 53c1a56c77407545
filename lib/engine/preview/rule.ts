import PQueue from "p-queue";
import { giveWay } from "../../async/give-way";
import { describeRef } from "../../manifest/identity";
import { provenanceOf } from "../../manifest/provenance";
import { ApiError } from "../../model/error";
import { objectRowSchema, type KeepRequest, type RulePreview } from "../../model/records";
import { planOffline } from "../../plan";
import { ruleApplies, type Rule } from "../../rules/rule";
import { getObject } from "../../store/objects";
import type { Context } from "../context";
import { assess, planInputOf, targetOf } from "../queue/assess";
import type { Entry } from "../queue/entry";
import { CONCURRENT_PLANS } from "../queue/plan-queue";
import { situate } from "../queue/situate";
import { ruleKeeping } from "./kept-rule";

/** Makes the rule that keeps a field, and finds what it silences by planning with it. Nothing is stored or written. */
export async function previewRule(context: Context, source: string, request: KeepRequest): Promise<RulePreview> {
  const object = await getObject(context.store, request.objectId);
  if (object.source !== source) throw new ApiError("not-found", "This source has no such object.");
  const field = object.plan.fields.find(({ path, triggers }) => triggers && path === request.path);
  if (!field || !object.plan.observed)
    throw new ApiError("invalid-request", `That field of ${describeRef(object)} triggers no update now.`);

  const rule = await ruleKeeping(context, object, field, request.scope);
  const differing = context.registry
    .inSource(source)
    .filter(({ verdict }) => verdict === "update" || verdict === "recreate" || verdict === "invalid");
  const slots = new PQueue({ concurrency: CONCURRENT_PLANS });
  const effects = await slots.addAll(differing.map((entry) => () => effectOn(context, entry, rule)));
  const items = effects.filter((effect) => effect !== null);
  return { rule, items: items.sort((a, b) => describeRef(a.object).localeCompare(describeRef(b.object))) };
}

async function effectOn(context: Context, entry: Entry, rule: Rule): Promise<RulePreview["items"][number] | null> {
  await giveWay();
  const wanted = { ...entry.wanted, rules: [...entry.wanted.rules, rule] };
  const target = targetOf(entry, wanted);
  if (!ruleApplies(rule, target.desired)) return null;
  const situation = await situate(context, entry);
  if (situation.kind !== "comparable") return null;
  // This spares the dry runs of the objects in which no rule catches anything.
  const local = planOffline(planInputOf(target, situation, "full"));
  const isByOwnership = provenanceOf(target.desired).applied?.evidence === "managed-fields";
  if (!isByOwnership && !local.plan.fields.some((field) => field.class === "ignored")) return null;

  const { plan, summary } = await assess(context, entry, { wanted, situation });
  if (plan.verdict === "unknown")
    throw new ApiError("unavailable", `The rule's effect on ${describeRef(wanted.ref)} cannot be told: ${summary}`);
  const remaining = new Set(plan.fields.filter(({ triggers }) => triggers).map(({ path }) => path));
  const object = await getObject(context.store, entry.id);
  const fields = object.plan.fields.filter(({ path, triggers }) => triggers && !remaining.has(path));
  return fields.length > 0
    ? { object: objectRowSchema.parse(object), fields, inSync: plan.verdict === "in-sync" }
    : null;
}
