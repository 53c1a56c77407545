import { hash } from "node:crypto";
import { omit, type JsonObject } from "../manifest/json";
import { canonicalJson, parseJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import { NOT_SETTINGS } from "../model/source-rights";
import type { StoredSource } from "../store/sources";

const NONE = "none";

/** Changes whenever a source's settings do. Its inline values are masked, so it tells nothing of them. */
export function editionOf(source: StoredSource | undefined): string {
  if (!source) return NONE;
  const settings = omit(parseJson(printJson(source)) as JsonObject, NOT_SETTINGS);
  return hash("sha256", canonicalJson(settings), "base64url").slice(0, 16);
}

/** Refuses to overwrite settings that whoever saves has not seen. */
export function checkEdition(name: string, stored: StoredSource | undefined, seen: string | undefined): void {
  if (seen === undefined || seen === editionOf(stored)) return;
  if (seen === NONE) throw new ApiError("stale-source", `There is already a source named ${name}.`);
  const what = stored ? "changed" : "deleted";
  throw new ApiError("stale-source", `Someone has ${what} the source ${name} since you read it.`);
}
