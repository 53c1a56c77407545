import { hash } from "node:crypto";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, get, isNumeric, isObject, objectOf, textAt, type Json, type JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import { ManifestError } from "../../manifest/parse";
import { replacedIn, valueIn, type Place } from "../../manifest/provenance";
import { FetchError } from "../../model/error";
import { WRITTEN_FOR } from "../helm-record-form";
import { valuesIn } from "../render/gitops/values";

const HOLDS_VALUES = /\.ya?ml$|^values$/;
const NAMES_CREDENTIAL = /pass|token|credential|key$/i;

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

/** A source's inline values are not in its repository, so a branch is not given the credentials among them. */
export function withoutCredentials(values: Json, where = ""): Json {
  if (Array.isArray(values)) return values.map((item, index) => withoutCredentials(item, `${where}/${index}`));
  if (!isObject(values)) return values;
  return objectOf(
    Object.entries(values).map(([key, value]) => {
      const isCredential = typeof value === "string" && value !== "" && NAMES_CREDENTIAL.test(key);
      return [key, (isCredential ? standInFor : withoutCredentials)(value, `${where}/${key}`)];
    }),
  );
}
