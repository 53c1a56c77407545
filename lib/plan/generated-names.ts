import { fieldsPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, get } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { foldStringData, sameBytes } from "../manifest/secret";
import { clean } from "./clean";
import { at, type Difference } from "./difference";
import { NAME_HASH } from "./placeholders/template";
import { ANY_KIND } from "./shape";
import { shownPlan } from "./shown-plan";
import type { Plan } from "./types";

const NAME = /[a-z0-9][a-z0-9.-]{11,252}/g;

const mentions = new WeakMap<KubeObject, string[]>();

/** The name without the hash that Kustomize adds for a ConfigMap's or Secret's content. Null for any other. */
export function stemOf({ kind, name }: { kind: string; name: string }): string | null {
  return ["ConfigMap", "Secret"].includes(kind) && NAME_HASH.test(name) ? name.replace(NAME_HASH, "") : null;
}

/** The names with such a hash that an object mentions, its own included. */
export function generatedNamesIn(object: KubeObject): string[] {
  const names = mentions.get(object) ?? (printJson(object).match(NAME) ?? []).filter((name) => NAME_HASH.test(name));
  mentions.set(object, names);
  return names;
}

/** How a new object differs from the live one that had its name before the content changed. It is only shown. */
export function planReplacement(manifest: KubeObject, old: KubeObject, oldManifest: KubeObject | null): Plan {
  const desired = clean(foldStringData(manifest), ANY_KIND, []).object;
  const keysUnder = (sides: KubeObject[], ...section: string[]): string[][] =>
    [...new Set(sides.flatMap((side) => entriesAt(side, ...section).map(([key]) => key)))].map((key) => [
      ...section,
      key,
    ]);
  const places = [
    ...["data", "binaryData"].flatMap((section) => keysUnder([desired, old], section)),
    // Other labels and annotations on the live object are its deployer's.
    ...["labels", "annotations"].flatMap((section) => keysUnder([desired], "metadata", section)),
    ...["type", "immutable"].filter((key) => key in desired).map((key) => [key]),
  ];
  const differences = places.flatMap((keys): Difference[] => {
    const [wanted, observed] = [get(desired, ...keys), get(old, ...keys)];
    if (keys[0] === "data" && desired.kind === "ConfigMap" ? wanted === observed : sameBytes(wanted, observed))
      return [];
    const [fieldClass, reason] =
      wanted === undefined
        ? (["removed", `Only ${old.metadata.name} has it.`] as const)
        : observed === undefined
          ? (["added", `${old.metadata.name} lacks it.`] as const)
          : (["changed", `${old.metadata.name} has another value.`] as const);
    return [{ ...at(fieldsPath(...keys)), desired: wanted, observed, class: fieldClass, reason, written: true }];
  });
  return shownPlan({
    ...{ verdict: "update", verified: true, impacts: [], problems: [], patch: [], predicted: null },
    ...{ differences, desired, observed: old, shape: ANY_KIND, manifests: [manifest, oldManifest] },
  });
}
