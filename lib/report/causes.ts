import { parsePath, type FieldPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { equal, get, isObject, omit, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import { provenanceOf, withoutProvenance } from "../manifest/provenance";
import { foldStringData } from "../manifest/secret";
import { isDrift, VERDICTS, type Cause, type Field, type Plan, type Verdict } from "../plan/types";
import { plural } from "../text/wording";

/** An object's manifest without a change, and with it. */
export interface Versions {
  before: KubeObject | undefined;
  after: KubeObject | undefined;
}

/** Whether the change does anything to the manifest. */
export function isTouched({ before, after }: Versions): boolean {
  if (!before || !after) return before !== after;
  const [old, now] = [provenanceOf(before), provenanceOf(after)];
  return old.unknown !== now.unknown || old.unrendered !== now.unrendered || !equal(content(before), content(after));
}

/** Puts a plan, and each field that it writes, down to the change or to what differed without it. */
export function withCauses(plan: Plan, versions: Versions): { cause: Cause; plan: Plan } {
  const [before, after] = [versions.before, versions.after].map((manifest) => manifest && content(manifest));
  const causeOf = (field: Field): Cause =>
    !before || !after || differsAt(before, after, parsePath(field.path), field) ? "change" : "drift";
  const fields = plan.fields.map((field) => (field.triggers ? { ...field, cause: causeOf(field) } : field));
  const isByFields = ["update", "recreate"].includes(plan.verdict) && fields.some(({ triggers }) => triggers);
  const isDoubted = provenanceOf(versions.before).unrendered !== provenanceOf(versions.after).unrendered;
  const isOwn = isTouched(versions) && (!isByFields || isDoubted || fields.some(({ cause }) => cause === "change"));
  return { cause: isOwn ? "change" : "drift", plan: { ...plan, fields } };
}

/**
 * The plan without what its source already has pending. Drift stays: an object is written whole, so the change
 * overwrites it.
 */
export function ownPart(plan: Plan): Plan {
  const pending = plan.fields.filter((field) => field.cause === "drift" && !isDrift(field));
  if (plan.verdict !== "update" || pending.length === 0) return plan;
  const isPending = (path: string): boolean => pending.some((field) => field.path === path);
  const message = `Also writes ${plural(pending.length, "field")} that the source already has pending.`;
  return {
    ...plan,
    fields: plan.fields.filter((field) => !pending.includes(field)),
    impacts: plan.impacts.filter(({ paths }) => paths.length === 0 || !paths.every(isPending)),
    problems: [...plan.problems, { severity: "warning", message }],
  };
}

/** Leaves out the objects that differ without the change. */
export function countsOfChange(trial: {
  counts: Record<Verdict, number>;
  objects: readonly { verdict: Verdict; cause?: Cause | undefined }[];
}): Record<Verdict, number> {
  const drifted = trial.objects.filter(({ cause }) => cause === "drift");
  const own = (verdict: Verdict): number =>
    trial.counts[verdict] - drifted.filter((object) => object.verdict === verdict).length;
  return Object.fromEntries(VERDICTS.map((verdict) => [verdict, own(verdict)])) as Record<Verdict, number>;
}

export function describeFolded(count: number): string {
  return `Not from this change: ${plural(count, "object")} with drift or pending changes`;
}

/** Two versions of one object are in one namespace, whether or not they name it. */
function content(manifest: KubeObject): Json {
  return { ...foldStringData(withoutProvenance(manifest)), metadata: omit(manifest.metadata, ["namespace"]) };
}

function differsAt(
  before: Json | undefined,
  after: Json | undefined,
  [step, ...rest]: FieldPath,
  field: Field,
): boolean {
  if (equal(before, after)) return false;
  if (!step) return true;
  const [old, now] = [childOf(before, step), childOf(after, step)];
  // An item that neither has was added in the cluster, or goes by a key that the server spells otherwise.
  if (old === undefined && now === undefined && !("field" in step)) return !isDrift(field);
  const isOpaque = [before, after].some((value) => typeof value === "string");
  return isOpaque || differsAt(old, now, rest, field);
}

function childOf(value: Json | undefined, step: FieldPath[number]): Json | undefined {
  if ("field" in step) return get(value, step.field);
  if (!Array.isArray(value)) return undefined;
  if ("index" in step) return value[step.index];
  if ("value" in step) return value.find((item) => keyText(item) === step.value);
  // A manifest may leave a part of the key to its default, as with a port's protocol.
  const items = value.filter(
    (item) => isObject(item) && Object.entries(step.key).every(([name, part]) => keyText(item[name] ?? part) === part),
  );
  return items.length > 1 ? items : items[0];
}
