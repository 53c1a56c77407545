import { DEPLOYER_MARKS, INSTANCE_LABEL, isKappMetadata, isTrackingMetadata, OWN_MANAGER } from "../kinds/managers";
import type { KubeObject } from "../manifest/identity";
import {
  entriesAt,
  equal,
  get,
  isObject,
  listAt,
  objectOf,
  own,
  textAt,
  type Json,
  type JsonObject,
} from "../manifest/json";
import type { PatchOperation } from "../manifest/patch";
import { foldStringData } from "../manifest/secret";
import { partialOf } from "./conventions";
import { claimsOf, itemIn, type Writer } from "./ownership";

/** What an object shows of the tool that deploys it. It is remembered, since a deleted object shows nothing. */
export type Deployer = {
  /** The field manager under which it applies server-side, if it does. */
  manager?: string;
  /** The marks by which it recognises the object. */
  labels?: JsonObject;
  annotations?: JsonObject;
};

/** Null if the object shows no deployer. `known` is what it showed before. */
export function deployerOf(
  observed: KubeObject,
  manifest: KubeObject,
  adopt: readonly string[],
  known: Deployer | null,
): Deployer | null {
  const deployers = claimsOf(observed, adopt)
    .map(({ writer }) => writer)
    .filter(({ role, isSelf }) => role === "ours" && !isSelf);
  // An entry vanishes when someone takes its last field.
  const manager = deployers.length > 0 ? applierAmong(deployers, observed, manifest, adopt) : known?.manager;
  const isArgos = deployers.some((writer) => DEPLOYER_MARKS.argo.manager.test(writer.manager));
  const marksIn = (map: string): JsonObject | undefined => {
    // kapp's marks hold a copy of the object, and are in its selectors too.
    const marks = entriesAt(observed.metadata, map).filter(
      ([key, value]) => (isTrackingMetadata(key, value) && !isKappMetadata(key)) || (isArgos && key === INSTANCE_LABEL),
    );
    return marks.length > 0 ? objectOf(marks) : undefined;
  };
  const deployer = objectOf([
    ["manager", manager],
    ["labels", marksIn("labels")],
    ["annotations", marksIn("annotations")],
  ]);
  return Object.keys(deployer).length > 0 ? deployer : null;
}

function applierAmong(
  deployers: readonly Writer[],
  observed: KubeObject,
  manifest: KubeObject,
  adopt: readonly string[],
): string | undefined {
  const partial = partialOf(manifest, observed);
  const appliers = deployers
    .filter(({ applies }) => applies)
    .map(({ manager }) => manager)
    // The rest of a partial manifest's object is another deployer's, whose manifest has none of these fields.
    .filter((name) => !partial || adopt.includes(name) || DEPLOYER_MARKS[partial.deployer].applier.test(name));
  // Beside another deployer, kubectl is most likely a person. Entries are sorted oldest first.
  return appliers.findLast((name) => name !== "kubectl") ?? appliers[0];
}

/** What Helm puts on each object of a release, and who owns its fields. */
export function helmAsDeployer({ name, namespace }: { name: string; namespace: string }): Required<Deployer> {
  return {
    manager: "helm",
    labels: { "app.kubernetes.io/managed-by": "Helm" },
    annotations: { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace },
  };
}

/** The manifest as its deployer would create it. What the manifest itself says wins. */
export function withMarks(manifest: KubeObject, deployer: Deployer): KubeObject {
  const metadata = { ...manifest.metadata };
  for (const map of ["labels", "annotations"] as const) {
    const stated = own(metadata, map) ?? {};
    if (deployer[map] && isObject(stated)) metadata[map] = { ...deployer[map], ...stated };
  }
  return { ...manifest, metadata };
}

/**
 * The patch that leaves `managedFields` as if `manager` had applied what Driftgate wrote: it gains what the manifest
 * states, and nobody owns the rest, such as defaults, which its next apply would delete. Empty if Driftgate owns
 * nothing. It is guarded by the entries that it changes, so a busy status does not hold it up.
 */
export function handBackPatch(live: KubeObject, manifest: KubeObject, manager: string): PatchOperation[] {
  const entries = listAt(live.metadata, "managedFields");
  const indexOf = (name: string, operation: string): number =>
    entries.findLastIndex(
      (entry) =>
        textAt(entry, "manager") === name && textAt(entry, "operation") === operation && !textAt(entry, "subresource"),
    );
  const [from, to] = [indexOf(OWN_MANAGER, "Update"), indexOf(manager, "Apply")];
  const [ours, theirs] = [entries[from], entries[to]];
  if (!isObject(ours)) return [];

  const pathOf = (index: number | "-"): string => `/metadata/managedFields/${index}`;
  const written = get(ours, "fieldsV1");
  const stated = partOf(written, foldStringData(manifest), live);
  const guard: PatchOperation[] = [
    { op: "test", path: "/metadata/uid", value: textAt(live.metadata, "uid") ?? "" },
    { op: "test", path: pathOf(from), value: ours },
  ];
  const release: PatchOperation = { op: "remove", path: pathOf(from) };
  if (!isObject(theirs)) {
    const entry = { ...ours, manager, operation: "Apply", fieldsV1: stated };
    return Object.keys(stated).length > 0 ? [...guard, { op: "add", path: pathOf("-"), value: entry }, release] : [];
  }
  // Paths are not translated between versions. Fields that nobody owns cause no conflict either.
  if (theirs.apiVersion !== ours.apiVersion || Object.keys(stated).length === 0) return [...guard, release];
  return [
    ...guard,
    { op: "test", path: pathOf(to), value: theirs },
    { op: "add", path: `${pathOf(to)}/fieldsV1`, value: unionOf(get(theirs, "fieldsV1"), stated) },
    release,
  ];
}

/** The members below a node of `fieldsV1` that `value` states. */
function partOf(node: Json | undefined, value: Json, live: Json | undefined): JsonObject {
  return objectOf(
    entriesAt(node).map(([element, child]) => {
      const stated = childOf(value, element);
      if (stated === undefined || stated === null) return [element, undefined];
      const held = childOf(live ?? null, element);
      // An atomic value that carries a controller's items would pass for the deployer's own, and so for drift.
      if (entriesAt(child).length === 0 && element.startsWith("f:") && hasMore(held, stated))
        return [element, undefined];
      const below = partOf(child, stated, held);
      if (Object.keys(below).length === 0) return [element, isMember(child) ? below : undefined];
      return [element, isMember(child) ? { ".": {}, ...below } : below];
    }),
  );
}

function hasMore(live: Json | undefined, stated: Json): boolean {
  if (Array.isArray(live) && Array.isArray(stated))
    return live.length > stated.length || stated.some((item, index) => hasMoreBelow(live[index], item));
  return isObject(stated) && (entriesAt(live).length > entriesAt(stated).length || hasMoreBelow(live, stated));
}

/** An item's further fields are most likely defaults, so only its lists and maps are looked at. */
function hasMoreBelow(live: Json | undefined, stated: Json): boolean {
  return entriesAt(stated).some(
    ([key, part]) => (Array.isArray(part) || key === "matchLabels") && hasMore(own(live, key), part),
  );
}

function childOf(value: Json, element: string): Json | undefined {
  if (element.startsWith("f:")) return own(value, element.slice(2));
  const item = itemIn(element);
  if (item === undefined) return undefined;
  if (element.startsWith("v:")) return listAt(value).find((each) => equal(each, item));
  const hasKey = (each: Json, orDefault: boolean): boolean =>
    entriesAt(item).every(([name, part]) => equal(own(each, name) ?? (orDefault ? part : undefined), part));
  // A manifest may leave a part of the key to its default, as with a port's protocol.
  return listAt(value).find((each) => hasKey(each, false)) ?? listAt(value).find((each) => hasKey(each, true));
}

function isMember(node: Json | undefined): boolean {
  return isObject(node) && (Object.hasOwn(node, ".") || Object.keys(node).length === 0);
}

function unionOf(a: Json | undefined, b: Json | undefined): JsonObject {
  const elements = new Set([...entriesAt(a), ...entriesAt(b)].map(([element]) => element));
  elements.delete(".");
  return objectOf(
    [...elements].map((element) => {
      const sides = [own(a, element), own(b, element)];
      const below = unionOf(sides[0], sides[1]);
      return [element, Object.keys(below).length > 0 && sides.some(isMember) ? { ".": {}, ...below } : below];
    }),
  );
}
