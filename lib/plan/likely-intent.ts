import { DEFAULTS } from "../kinds/defaults";
import { DERIVED } from "../kinds/derived";
import { contentOf, withoutBookkeepingAnnotations } from "../manifest/bookkeeping";
import type { KubeObject } from "../manifest/identity";
import { equal, isObject, objectOf, type Json, type JsonObject } from "../manifest/json";
import { itemStep } from "./locate";
import { claimsBelow, claimsOf, type Claim } from "./ownership";
import type { Shape } from "./shape";

/** The manager that a user most likely writes as: one that is named like it, or else the one that owns the most. */
export function likelyManagerOf(observed: KubeObject, user: string): string | null {
  const size = ({ fields }: Claim): number => JSON.stringify(fields).length;
  const managers = claimsOf(observed, [])
    .filter(({ writer }) => writer.subresource === "")
    .sort((a, b) => size(b) - size(a))
    .map(({ writer }) => writer.manager);
  return managers.find((manager) => manager === user.split(":").at(-1)) ?? managers[0] ?? null;
}

/** What a manager probably sends: the fields that it owns, less those that hold their defaults. */
export function likelyIntentOf(observed: KubeObject, shape: Shape, manager: string): KubeObject {
  function isDefault(value: Json, here: Shape, parent: JsonObject): boolean {
    const listed = DERIVED[here.row ?? ""] ?? DEFAULTS[here.row ?? ""] ?? here.default;
    return equal(
      value,
      typeof listed === "function" ? listed({ parent, desiredParent: parent, root: observed }) : listed,
    );
  }

  function sentIn(value: Json, here: Shape, claims: readonly Claim[]): Json | undefined {
    if (claims.length === 0) return undefined;
    if (Array.isArray(value))
      return value.flatMap((item, index) => {
        const step = itemStep(here, item);
        const below = claimsBelow(claims, step ?? { index }, step === null);
        return below.length === 0 ? [] : [sentIn(item, here.item(), below) ?? {}];
      });
    if (!isObject(value) || Object.keys(value).length === 0) return value;
    const sent = objectOf(
      Object.entries(value).map(([field, child]) => {
        const below = claimsBelow(claims, { field }, here.atomic);
        // A server-side apply owns a default only if it sent it.
        const isFilledIn = !below.some(({ writer }) => writer.applies) && isDefault(child, here.field(field), value);
        return [field, isFilledIn ? undefined : sentIn(child, here.field(field), below)];
      }),
    );
    return Object.keys(sent).length > 0 ? sent : undefined;
  }

  const own = claimsOf(observed, []).filter(({ writer }) => writer.manager === manager && writer.subresource === "");
  const sent = sentIn(withoutBookkeepingAnnotations(contentOf(observed)), shape, own);
  const { metadata: stated, ...content } = isObject(sent) ? sent : ({} as JsonObject);
  const { name, namespace } = observed.metadata;
  const metadata = objectOf(Object.entries({ name, namespace, ...(isObject(stated) && stated) }));
  return { apiVersion: observed.apiVersion, kind: observed.kind, metadata, ...content } as KubeObject;
}
