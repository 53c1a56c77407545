import PQueue from "p-queue";
import { giveWay } from "../../async/give-way";
import { roleOf } from "../../kinds/managers";
import { parsePath, printPath } from "../../manifest/field-path";
import { describeRef, groupOf, type ObjectRef } from "../../manifest/identity";
import { ApiError } from "../../model/error";
import { objectRowSchema, type KeepRequest, type RulePreview } from "../../model/records";
import { planOffline } from "../../plan";
import type { Field } from "../../plan/types";
import { ruleApplies, type Rule } from "../../rules/rule";
import { getObject } from "../../store/objects";
import { getSource } from "../../store/sources";
import { literalGlob } from "../../text/glob";
import type { Context } from "../context";
import { assess, planInputOf, targetOf } from "../queue/assess";
import type { Entry } from "../queue/entry";
import { CONCURRENT_PLANS } from "../queue/plan-queue";
import { situate } from "../queue/situate";

/** Makes the rule that keeps a field, and finds what it silences by planning with it. Nothing is stored or written. */
export async function previewRule(context: Context, source: string, request: KeepRequest): Promise<RulePreview> {
  const object = await getObject(context.store, request.objectId);
  if (object.source !== source) throw new ApiError("not-found", "This source has no such object.");
  const field = object.plan.fields.find(({ path, triggers }) => triggers && path === request.path);
  if (!field || !object.plan.observed)
    throw new ApiError("invalid-request", `That field of ${describeRef(object)} triggers no update now.`);

  const { adopt = [] } = await getSource(context.store, source);
  const rule = ruleKeeping(object, field, request.scope, adopt);
  const differing = context.registry
    .inSource(source)
    .filter(({ verdict }) => verdict === "update" || verdict === "recreate" || verdict === "invalid");
  const slots = new PQueue({ concurrency: CONCURRENT_PLANS });
  const effects = await slots.addAll(differing.map((entry) => () => effectOn(context, entry, rule)));
  const items = effects.filter((effect) => effect !== null);
  return { rule, items: items.sort((a, b) => describeRef(a.object).localeCompare(describeRef(b.object))) };
}

function ruleKeeping(ref: ObjectRef, field: Field, scope: KeepRequest["scope"], adopt: string[]): Rule {
  const { apiVersion, kind, namespace, name } = ref;
  const ofKind = { group: groupOf(apiVersion), kind };
  const paths = [keptPath(field)];
  switch (scope) {
    case "object":
      return {
        match: { ...ofKind, ...(namespace !== null && { namespace }), name: literalGlob(name) },
        paths,
        compare: "ignore",
      };
    case "kind":
      return { match: ofKind, paths, compare: "ignore" };
    case "manager":
      return { managers: [keptManager(field, adopt)], compare: "ignore" };
  }
}

/** An index names another item as soon as one is inserted, so a list without keys is kept whole. */
function keptPath({ path }: Field): string {
  const steps = parsePath(path);
  const firstIndex = steps.findIndex((step) => "index" in step);
  return firstIndex === -1 ? path : printPath(steps.slice(0, firstIndex));
}

function keptManager({ class: fieldClass, manager }: Field, adopt: string[]): string {
  if (fieldClass !== "drifted") refuseManager("This field has not drifted.");
  if (manager === undefined) refuseManager("The cluster names no manager for this field.");
  // A rule knows a manager by name alone, so what counts is whether that name can stand for a deployer.
  if (roleOf({ manager, operation: "Apply", subresource: "" }, adopt) === "ours")
    refuseManager(`${manager} also deploys manifests, so ignoring it would hide later changes to them.`);
  return manager;
}

function refuseManager(reason: string): never {
  throw new ApiError("invalid-request", `${reason} Keep the field by object or kind.`);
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
  if (!local.plan.fields.some((field) => field.class === "ignored")) return null;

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
