import { fieldsPath, type FieldPath } from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import { get, isObject, listAt, objectOf, textAt, type Json } from "../manifest/json";
import { claimsBelow, claimsOf, itemStep, valueAt, withValue, type Shape } from "../plan";

export const ALLOCATED = "<allocated>";
const NOW = "<time of the request>";

/** The API server cuts `generateName` to this, and adds five random characters. */
const LONGEST_PREFIX = 58;
const TOKEN_VOLUME = /^kube-api-access-[a-z0-9]{5}$/;
const RESTARTED_AT = fieldsPath("spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt");
const TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** The name that stands for all that a retried create may be given, or null if the requester chose the name. */
export function generatedName({ metadata }: KubeObject): string | null {
  const prefix = textAt(metadata, "generateName")?.slice(0, LONGEST_PREFIX);
  return prefix && metadata.name.slice(0, -5) === prefix ? `${prefix}*` : null;
}

/** The new object, with a placeholder for each value that is picked afresh at every try. */
export function withoutAllocated(before: KubeObject | null, after: KubeObject, shape: Shape): KubeObject {
  const object = groupKindOf(after) === "Service" ? withoutAddresses(before, after, shape) : after;
  if (before) return withoutRestartTime(before, object, shape);

  // A Job copies its uid and name into its selector and labels.
  const standIns = new Map([
    [textAt(after.metadata, "uid"), ALLOCATED],
    [after.metadata.name, generatedName(after) ?? after.metadata.name],
  ]);
  const isPod = groupKindOf(after) === "Pod";
  const visit = (value: Json, key?: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item));
    if (isObject(value)) return objectOf(Object.entries(value).map(([name, child]) => [name, visit(child, name)]));
    if (typeof value !== "string") return value;
    return isPod && key === "name" && TOKEN_VOLUME.test(value) ? "kube-api-access-*" : (standIns.get(value) ?? value);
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
function withoutAddresses(before: KubeObject | null, service: KubeObject, shape: Shape): KubeObject {
  const ports = listAt(service, "spec", "ports").map((port, index): FieldPath => {
    const step = itemStep(shape.field("spec").field("ports"), port) ?? { index };
    return [...fieldsPath("spec", "ports"), step, { field: "nodePort" }];
  });
  const addresses = ["clusterIP", "clusterIPs"].filter(() => !get(before, "spec", "clusterIP"));
  const paths = [...[...addresses, "healthCheckNodePort"].map((field) => fieldsPath("spec", field)), ...ports];
  const held = [
    ...listAt(before, "spec", "ports").map((port) => get(port, "nodePort")),
    get(before, "spec", "healthCheckNodePort"),
  ];
  const claims = claimsOf(service, []);

  return paths.reduce((object, path) => {
    const value = valueAt(service, path, shape);
    const isAskedFor = path.reduce((above, step) => claimsBelow(above, step, false), claims).length > 0;
    const stays = value === undefined || isAskedFor || held.includes(value) || [value].flat()[0] === "None";
    return stays
      ? object
      : withValue(object, path, Array.isArray(value) ? value.map(() => ALLOCATED) : ALLOCATED, shape);
  }, service);
}
