import { get, isObject, objectOf, type Json } from "../manifest/json";
import { MASKED } from "../manifest/secret";
import { ApiError } from "../model/error";
import type { SourceSettings } from "../model/records";
import { isFetched } from "../model/source-types";
import { inlineValues, type InlineValues } from "../store/loads";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import { fetchingModuleOf } from "./types";

export function valuesOf(settings: SourceSettings): InlineValues {
  return isFetched(settings) ? settings.helm?.values : undefined;
}

export function withValues<Settings extends SourceSettings>(settings: Settings, values: InlineValues): Settings {
  const given: SourceSettings = settings;
  return isFetched(given) && given.helm?.values ? { ...settings, helm: { ...given.helm, values } } : settings;
}

/** As they are stored and shown: the inline values' keys, and none of the values. */
export function masked<Settings extends SourceSettings>(settings: Settings): Settings {
  return withValues(
    settings,
    mapLeaves(valuesOf(settings), () => MASKED),
  );
}

/** Puts the stored values in place of masks. Not for another chart, which could print them. */
export async function unmasked(reader: Reader, name: string, settings: SourceSettings): Promise<SourceSettings> {
  if (!valuesOf(settings)) return settings;
  const before = await findSource(reader, name);
  const stored = before && chartOf(before) === chartOf(settings) ? await inlineValues(reader, name) : undefined;
  const values = mapLeaves(valuesOf(settings), (value, keys) => {
    const known = value === MASKED ? get(stored as Json | undefined, ...keys) : value;
    if (known !== undefined) return known;
    const why = `A mask keeps a stored value only while the source's url, ref, path and chart stay the same`;
    throw new ApiError("invalid-request", `Give the value of helm.values.${keys.join(".")}. ${why}.`);
  });
  return withValues(settings, values);
}

function chartOf(settings: SourceSettings): string {
  if (!isFetched(settings)) return "";
  const type = fetchingModuleOf(settings);
  return JSON.stringify(type.publisherOf?.(settings) ?? type.addressOf(settings));
}

function mapLeaves(values: InlineValues, change: (value: Json, keys: string[]) => Json): InlineValues {
  const visit = (value: Json, keys: string[]): Json =>
    isObject(value)
      ? objectOf(Object.entries(value).map(([key, item]) => [key, visit(item, [...keys, key])]))
      : change(value, keys);
  return values && (visit(values as Json, []) as InlineValues);
}
