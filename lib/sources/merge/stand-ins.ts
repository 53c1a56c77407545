import { hash } from "node:crypto";
import { credentialsIn } from "../../manifest/credential-mask";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, get, isNumeric, isObject, objectOf, textAt, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { mapLeaves } from "../../manifest/leaves";
import { ManifestError } from "../../manifest/parse";
import { replacedIn, valueIn, type Place } from "../../manifest/provenance";
import { FetchError } from "../../model/error";
import type { ValueTrace } from "../../store/value-traces";
import { WRITTEN_FOR } from "../helm-record-form";
import { valuesIn } from "../render/gitops/values";

const HOLDS_VALUES = /\.ya?ml$|^values$/;

/** Made from where a value is, and not from what it is. Types and switches stay, since they decide what is rendered. */
export function standInFor(value: Json, where: string): Json {
  if (Array.isArray(value)) return value.map((item, index) => standInFor(item, `${where}/${index}`));
  if (isObject(value))
    return objectOf(Object.entries(value).map(([key, child]) => [key, standInFor(child, `${where}/${key}`)]));
  const digest = hash("sha256", where);
  const number = 1000 + (parseInt(digest.slice(0, 6), 16) % 9000);
  if (isNumeric(value)) return number;
  if (typeof value !== "string" || value === "true" || value === "false") return value;
  return /^\d{1,5}$/.test(value) ? String(number) : `withheld${digest.slice(0, 8)}`;
}

/** A live Secret with its keys, and with what tells Helm's records apart. */
export function standInSecret(secret: JsonObject): JsonObject {
  const [namespace, name] = ["namespace", "name"].map((key) => textAt(secret, "metadata", key));
  const data = entriesAt(secret, "data").map(([key, value]) => {
    const text = Buffer.from(textAt(value) ?? "", "base64").toString();
    const standIn = standInFor(HOLDS_VALUES.test(key) ? mapOrText(text) : text, `${namespace}/${name}/${key}`);
    return [key, Buffer.from(textAt(standIn) ?? printJson(standIn)).toString("base64")] as const;
  });
  const metadata = objectOf([
    ["name", name],
    ["namespace", namespace],
    ["labels", get(secret, "metadata", "labels")],
    ["annotations", objectOf(entriesAt(secret, "metadata", "annotations").filter(([key]) => key === WRITTEN_FOR))],
  ]);
  return { apiVersion: "v1", kind: "Secret", type: get(secret, "type") ?? "Opaque", metadata, data: objectOf(data) };
}

function mapOrText(text: string): Json {
  try {
    return valuesIn(text, "");
  } catch (error) {
    if (error instanceof FetchError || error instanceof ManifestError) return text;
    throw error;
  }
}

/** A live object that holds values from Secrets at these places. Its annotations may hold a copy of them. */
export function withStandIns(live: KubeObject, places: readonly Place[]): JsonObject {
  const annotations = entriesAt(live, "metadata", "annotations").filter(([, value]) => !textAt(value)?.startsWith("{"));
  return places.reduce<JsonObject>(
    (rest, at) => replacedIn(rest, at, standInFor(valueIn(rest, at) ?? null, printJson(at))),
    { ...live, metadata: { ...live.metadata, annotations: objectOf(annotations) } },
  );
}

/** A source's inline values are not in its repository, so a branch is not given the secret ones. */
export function withoutSecrets(values: JsonObject, trace: ValueTrace): JsonObject {
  const secrets = new Set([...credentialsIn(values), ...trace.secret]);
  return mapLeaves(values, (leaf, at) => (secrets.has(String(leaf)) ? standInFor(leaf, `/${at.join("/")}`) : leaf));
}
