import { roleOf } from "../../kinds/managers";
import { parsePath, printPath } from "../../manifest/field-path";
import { describeRef, groupOf, type KubeObject } from "../../manifest/identity";
import { printJson } from "../../manifest/json-text";
import { holdsMask, MASKED } from "../../manifest/secret";
import { ApiError } from "../../model/error";
import type { KeepRequest, TrackedObject } from "../../model/records";
import { keptRequest, planOffline, shapeOfKind } from "../../plan";
import type { Field } from "../../plan/types";
import type { Kept } from "../../rules/kept-value";
import type { Rule } from "../../rules/rule";
import { getSource } from "../../store/sources";
import { literalGlob } from "../../text/glob";
import type { Context } from "../context";
import { planInputOf, targetOf } from "../queue/assess";
import { situate } from "../queue/situate";

type Subject = Omit<TrackedObject, "health">;

/** The rule that Keep makes. The scope `object` keeps this one value, and the others any. */
export async function ruleKeeping(
  context: Context,
  object: Subject,
  field: Field,
  scope: KeepRequest["scope"],
): Promise<Rule> {
  const { apiVersion, kind, namespace, name } = object;
  const ofKind = { group: groupOf(apiVersion), kind };
  const ofObject = { ...ofKind, ...(namespace !== null && { namespace }), name: literalGlob(name) };
  if (scope !== "manager" && field.path.includes(MASKED))
    refuse("The name of this item is masked, so no rule can single it out.");
  switch (scope) {
    case "object": {
      const kept = await (object.requester === null ? liveValue : requestedValue)(context, object, field);
      return { match: ofObject, ...kept, compare: "keep" };
    }
    case "field":
      return { match: ofObject, paths: [pathOfAnyValue(field)], compare: "keep" };
    case "kind":
      return { match: ofKind, paths: [pathOfAnyValue(field)], compare: "keep" };
    case "manager": {
      if (object.requester !== null) refuseManager("A requester chooses its own field manager's name.");
      const { adopt = [] } = await getSource(context.store, object.source);
      return { managers: [keptManager(field, adopt)], compare: "keep" };
    }
  }
}

/** The stored plan is masked, so the value comes from the watch. */
async function liveValue(context: Context, object: Subject, field: Field): Promise<Kept> {
  const entry = context.registry.get(object.id);
  const situation = entry && (await situate(context, entry));
  const planned =
    entry && situation?.kind === "comparable"
      ? planOffline(planInputOf(targetOf(entry, entry.wanted), situation, "brief"))
      : undefined;
  if (!planned?.findings) throw new ApiError("unavailable", `${describeRef(object)} cannot be read just now.`);
  return planned.findings.keptAt(field);
}

/** At a gate, the value to let stand is the one that the held write asks for. Only its masked plan is stored. */
async function requestedValue({ cluster }: Context, object: Subject, field: Field): Promise<Partial<Kept>> {
  const resolution = await cluster.resolve(object);
  if (resolution.kind === "failed") throw new ApiError("unavailable", resolution.message);
  const shape = shapeOfKind(resolution.kind === "served" ? resolution.openApi : null, object);
  const kept = keptRequest(field, object.plan as unknown as Record<"desired" | "observed", KubeObject>, shape);
  if (holdsMask(printJson(kept))) refuse("A gate stores no masked value, so it cannot keep one. Approve the write.");
  return kept;
}

/** An index names another item as soon as one is inserted, so a list without keys is kept whole. */
function pathOfAnyValue({ path }: Field): string {
  const steps = parsePath(path);
  const firstIndex = steps.findIndex((step) => "index" in step);
  return firstIndex === -1 ? path : printPath(steps.slice(0, firstIndex));
}

function keptManager({ class: fieldClass, manager }: Field, adopt: string[]): string {
  if (fieldClass !== "drifted") refuseManager("This field has not drifted.");
  if (manager === undefined) refuseManager("The cluster names no manager for this field.");
  // A rule knows a manager by name alone, so what counts is whether that name can stand for a deployer.
  if (roleOf({ manager, operation: "Apply", subresource: "" }, adopt) === "ours")
    refuseManager(`${manager} also deploys manifests, so the rule would excuse whatever is deployed with it.`);
  return manager;
}

function refuseManager(reason: string): never {
  refuse(`${reason} Keep the field by object or kind.`);
}

function refuse(reason: string): never {
  throw new ApiError("invalid-request", reason);
}
