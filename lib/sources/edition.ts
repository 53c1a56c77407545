import { omit, type JsonObject } from "../manifest/json";
import { canonicalJson, parseJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import { NOT_SETTINGS } from "../model/source-rights";
import { inlineValues } from "../store/loads";
import { findSource, type StoredSource } from "../store/sources";
import type { Reader } from "../store/store";
import { valuesOf, withValues } from "./inline-values";

const NONE = "none";

/** Changes whenever a source's settings do. The hash is keyed, so it tells nothing of the inline values. */
export async function editionOf(reader: Reader, source: StoredSource | undefined): Promise<string> {
  if (!source) return NONE;
  const whole = valuesOf(source) ? withValues(source, await inlineValues(reader, source.name)) : source;
  const settings = omit(parseJson(printJson(whole)) as JsonObject, NOT_SETTINGS);
  return reader.vault.hash(canonicalJson(settings)).slice(0, 16);
}

/** Refuses to overwrite settings that whoever saves has not seen. */
export async function checkEdition(reader: Reader, name: string, seen: string | undefined): Promise<void> {
  const stored = await findSource(reader, name);
  if (seen === undefined || seen === (await editionOf(reader, stored))) return;
  if (seen === NONE) throw new ApiError("stale-source", `There is already a source named ${name}.`);
  const what = stored ? "changed" : "deleted";
  throw new ApiError("stale-source", `Someone has ${what} the source ${name} since you read it.`);
}
