import { randomInt } from "node:crypto";
import { entriesAt, get, isObject, listAt, objectOf, type JsonObject } from "../../../manifest/json";
import { isSecret, maskFor } from "../../../manifest/secret";
import type { ClusterView, Lookup, Sight } from "./cluster-view";

type Answering = (lookup: Lookup, sight: Sight) => Sight;

export const AS_IT_IS: Answering = (_, sight) => sight;

/** Answers one rendering's lookups, and notes them. One that is denied finds nothing. */
export class Lookups {
  readonly found: { lookup: Lookup; body: JsonObject }[] = [];
  /** The reason for each denial, in turn. */
  readonly denials: string[] = [];

  /** The denial whose turn is `failing` is passed on, which ends the rendering. */
  constructor(
    private readonly view: ClusterView,
    private readonly answering: Answering = AS_IT_IS,
    private readonly failing?: number,
  ) {}

  readonly lookUp = async (lookup: Lookup): Promise<Sight> => {
    const sight = await this.view.lookUp(lookup);
    if (sight.kind === "found") this.found.push({ lookup, body: sight.body });
    if (sight.kind !== "denied") return this.answering(lookup, sight);
    return this.denials.push(sight.reason) - 1 === this.failing ? sight : { kind: "missing" };
  };

  get sawSecrets(): boolean {
    return this.found.some(({ lookup }) => isSecret(lookup));
  }
}

export const WITHOUT_SECRETS: Answering = (lookup, sight) => (isSecret(lookup) ? { kind: "missing" } : sight);

/** Secrets have their keys, and other values. */
export const WITH_DECOYS: Answering = (lookup, sight) => {
  if (sight.kind !== "found" || !isSecret(lookup)) return sight;
  const { body } = sight;
  const items = listAt(body, "items").filter(isObject).map(decoyOf);
  return { kind: "found", body: lookup.name === null ? { ...body, items } : decoyOf(body) };
};

function decoyOf(listed: JsonObject): JsonObject {
  const secret = { ...listed, apiVersion: "v1", kind: "Secret" };
  const data = entriesAt(secret, "data").map(([key, value]) => {
    const decoy = unlike(Buffer.from(typeof value === "string" ? value : "", "base64").toString());
    return [key, Buffer.from(decoy).toString("base64")] as const;
  });
  // Some annotations hold a copy of the data.
  const metadata = maskFor([secret])(["metadata"], get(secret, "metadata") ?? null);
  return { ...secret, metadata, data: objectOf(data) };
}

/** Has another length and, where the alphabet allows, none of its characters, so that any part of it differs too. */
function unlike(text: string): string {
  const letters = "abcdefghijklmnopqrstuvwxyz".split("").filter((letter) => !text.toLowerCase().includes(letter));
  const length = text.length + randomInt(1, 8);
  return Array.from({ length }, () => letters[randomInt(letters.length || 1)] ?? "~").join("");
}
