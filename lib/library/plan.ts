import type { KubeObject } from "../manifest/identity";
import { guardByVersion } from "../plan/guard";
import { planLocally } from "../plan/local-plan";
import { claimsOf } from "../plan/ownership";
import { NOT_CHECKED, type Field as PlannedField } from "../plan/plan";
import { readInput } from "./read-input";
import type { Field, KubernetesObject, Plan, PlanInput, Problem } from "./types.js";
import { withCallersNames } from "./wire-form";

export type {
  Field,
  FieldClass,
  Impact,
  KubernetesObject,
  PatchOperation,
  Plan,
  PlanInput,
  Problem,
  Rule,
} from "./types.js";

/**
 * Says whether an object must be written, why, and what to send. It makes no request and changes none of its input.
 * @throws {TypeError} If the input is malformed, or its objects are not versions of one object.
 */
export function plan<Desired extends KubernetesObject>(input: PlanInput<Desired>): Plan<Desired> {
  const { renamed, ...read } = readInput(input);
  // Operators copy their owner's annotations, and one that tells Helm or Flux to skip it is not addressed to them.
  const { plan: shown, proposal } = planLocally({ ...read, conventions: false });
  const report = {
    fields: shown.fields.map(publicField),
    impacts: shown.impacts,
    problems: [
      ...shown.problems.filter(({ message }) => !message.startsWith(NOT_CHECKED)),
      ...(read.observed ? managerWarnings(read.observed, read.adopt ?? [], shown.fields) : []),
    ],
  };

  const write = proposal?.write;
  if (write?.verb === "create" || write?.verb === "recreate") {
    return { verdict: write.verb, ...report, object: withCallersNames(write.object, renamed) as Desired };
  }
  if (write?.verb === "update" && read.observed) {
    return { verdict: "update", ...report, patch: [...guardByVersion(read.observed), ...write.patch] };
  }
  return { verdict: shown.verdict === "in-sync" ? "in-sync" : "invalid", ...report };
}

function publicField({ path, class: fieldClass, triggers, reason, desired, observed, manager }: PlannedField): Field {
  return {
    path,
    class: fieldClass,
    triggers,
    reason,
    ...(desired !== undefined && { desired }),
    ...(observed !== undefined && { observed }),
    ...(manager !== undefined && { manager }),
  };
}

/** A caller that misnames its manager takes its own fields for another's, and would never remove one. */
function managerWarnings(observed: KubeObject, adopt: readonly string[], fields: readonly PlannedField[]): Problem[] {
  const writers = claimsOf(observed, adopt).map(({ writer }) => writer);
  const others = new Set(fields.flatMap((field) => (field.class === "foreign" ? (field.manager ?? []) : [])));
  if (others.size === 0 || writers.some(({ role }) => role === "ours")) return [];
  const message = `fieldManager names none of this object's managers, so the fields of ${[...others].join(", ")} stay. If that is you, name it.`;
  return [{ severity: "warning", message }];
}
