import { DRAWN_NAMES, POOLED, type Pooled } from "../kinds/allocated";
import { fieldsPath, type FieldPath } from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { isObject, objectOf, textAt, type Json } from "../manifest/json";
import { itemStep, valueAt, withValue } from "./locate";
import { claimsBelow, claimsOf } from "./ownership";
import type { Shape } from "./shape";

const ALLOCATED = "<allocated>";
const NOW = "<time of the request>";

/** The API server cuts `generateName` to this, and adds five random characters. */
const LONGEST_PREFIX = 58;
const RESTARTED_AT = fieldsPath("spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt");
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** The name that stands for all that a retried create may be given, or null if the requester chose the name. */
export function generatedName({ metadata }: KubeObject): string | null {
  const prefix = textAt(metadata, "generateName")?.slice(0, LONGEST_PREFIX);
  return prefix && metadata.name.slice(0, -5) === prefix ? `${prefix}*` : null;
}

/** The new object, with a placeholder for each value that is picked afresh at every try. */
export function withoutAllocated(before: KubeObject | null, after: KubeObject, shape: Shape): KubeObject {
  const pooled = POOLED[groupKindOf(after)];
  const object = pooled ? withoutPooled(before, after, pooled, shape) : after;
  if (before) return withoutRestartTime(before, object, shape);

  // A Job copies its uid and name into its selector and labels.
  const standIns = new Map([
    [textAt(after.metadata, "uid"), ALLOCATED],
    [after.metadata.name, generatedName(after) ?? after.metadata.name],
  ]);
  const drawn = DRAWN_NAMES[groupKindOf(after)];
  const visit = (value: Json, key?: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item));
    if (isObject(value)) return objectOf(Object.entries(value).map(([name, child]) => [name, visit(child, name)]));
    if (typeof value !== "string") return value;
    return key === "name" && drawn?.pattern.test(value) ? drawn.standIn : (standIns.get(value) ?? value);
  };
  const made = visit(object) as KubeObject;
  return { ...made, metadata: { ...made.metadata, name: generatedName(after) ?? after.metadata.name } };
}

/** `kubectl rollout restart` writes the time of each try, and all that matters is that it is new. */
function withoutRestartTime(before: KubeObject, after: KubeObject, shape: Shape): KubeObject {
  const time = valueAt(after, RESTARTED_AT, shape);
  const was = valueAt(before, RESTARTED_AT, shape);
  // Were the stand-in itself stored, it would hide the change.
  const isRestart = typeof time === "string" && TIME.test(time) && time !== was && was !== NOW;
  return isRestart ? withValue(after, RESTARTED_AT, NOW, shape) : after;
}

/** Fields get their managers before addresses are allocated, so one that has a manager was asked for. */
function withoutPooled(before: KubeObject | null, after: KubeObject, pooled: Pooled, shape: Shape): KubeObject {
  const addresses = valueAt(before, pooled.addresses[0], shape) ? [] : pooled.addresses;
  const paths = [...addresses, ...pooled.ports(after)].map((path) => byIdentity(after, path, shape));
  const held = pooled.ports(before).map((path) => valueAt(before, path, shape));
  const claims = claimsOf(after, []);

  return paths.reduce((object, path) => {
    const value = valueAt(after, path, shape);
    const isAskedFor = path.reduce((above, step) => claimsBelow(above, step, false), claims).length > 0;
    const stays = value === undefined || isAskedFor || held.includes(value) || [value].flat()[0] === pooled.noAddress;
    return stays
      ? object
      : withValue(object, path, Array.isArray(value) ? value.map(() => ALLOCATED) : ALLOCATED, shape);
  }, after);
}

/** The path with its list items named by their keys, as `managedFields` names them. */
function byIdentity(value: Json | undefined, [step, ...rest]: FieldPath, shape: Shape): FieldPath {
  if (!step) return [];
  const child = valueAt(value, [step], shape);
  if ("field" in step) return [step, ...byIdentity(child, rest, shape.field(step.field))];
  return [itemStep(shape, child ?? null) ?? step, ...byIdentity(child, rest, shape.item())];
}
