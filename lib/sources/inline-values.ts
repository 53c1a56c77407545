import { entriesAt, equal, get, isObject, objectOf, textAt, type Json, type JsonObject } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { mapLeaves, textsOfLeaves } from "../manifest/leaves";
import { MASKED } from "../manifest/secret";
import { ApiError } from "../model/error";
import type { SourceSettings } from "../model/records";
import { isFetched } from "../model/source-types";
import { inlineValues, type InlineValues } from "../store/loads";
import { saveValueTrace, valueTrace, type ValueTrace } from "../store/value-traces";
import { findSource, type StoredSource } from "../store/sources";
import type { Reader, Transaction } from "../store/store";
import { fetchingModuleOf } from "./types";

/** One value that an edit changed, before and after, as an editor may read it. */
export interface ValueChange {
  name: string;
  from: string;
  to: string;
}

interface Traced {
  values: InlineValues;
  trace: ValueTrace;
}

export function valuesOf(settings: SourceSettings): InlineValues {
  return isFetched(settings) ? settings.helm?.values : undefined;
}

export function withValues<Settings extends SourceSettings>(settings: Settings, values: InlineValues): Settings {
  const given: SourceSettings = settings;
  return isFetched(given) && given.helm?.values ? { ...settings, helm: { ...given.helm, values } } : settings;
}

/** As they are stored with the settings, and shown to those who may not edit them: the keys, and none of the values. */
export function masked<Settings extends SourceSettings>(settings: Settings): Settings {
  const keysOf = (value: Json): Json =>
    isObject(value) ? objectOf(entriesAt(value).map(([key, item]) => [key, keysOf(item)])) : MASKED;
  return withValues(settings, keysOf((valuesOf(settings) ?? {}) as Json) as JsonObject);
}

export async function withReadableValues<Source extends StoredSource>(reader: Reader, source: Source): Promise<Source> {
  if (!valuesOf(source)) return source;
  const [values, trace] = [await inlineValues(reader, source.name), await valueTrace(reader, source.name)];
  return withValues(source, readable((values ?? {}) as JsonObject, trace));
}

/** Only what is known to be neither a credential nor a part of a Secret can be read. */
function readable<Value extends Json>(value: Value, { plain }: ValueTrace): Value {
  return mapLeaves(value, (leaf) => (plain.includes(String(leaf)) ? leaf : MASKED));
}

/** A value stays secret even if the chart or the source stops using it, since the history may hold it. */
export function nextTrace(before: ValueTrace, values: InlineValues, found: ValueTrace | undefined): ValueTrace {
  const held = textsOfLeaves(values as Json | undefined);
  const secret = [...new Set([...before.secret, ...held.filter((text) => found?.secret.includes(text))])];
  return { secret, plain: held.filter((text) => found?.plain.includes(text) && !secret.includes(text)) };
}

export async function renewTrace(transaction: Transaction, name: string, found: ValueTrace): Promise<void> {
  const [before, values] = [await valueTrace(transaction, name), await inlineValues(transaction, name)];
  await saveValueTrace(transaction, name, nextTrace(before, values, found));
}

/** A list is one value, as it is to Helm. */
export function changedValues(before: Traced, after: Traced): ValueChange[] {
  const shown = (value: Json | undefined, { trace }: Traced): string =>
    value === undefined ? "unset" : printJson(readable(value, trace)).replaceAll(`"${MASKED}"`, MASKED);
  function visit(old: Json | undefined, now: Json | undefined, name: string): ValueChange[] {
    if (equal(old, now)) return [];
    const keys = new Set([...entriesAt(now), ...entriesAt(old)].map(([key]) => key));
    if (keys.size === 0 || [old, now].some((side) => side !== undefined && !isObject(side)))
      return [{ name, from: shown(old, before), to: shown(now, after) }];
    return [...keys].flatMap((key) => visit(get(old, key), get(now, key), `${name}.${key}`));
  }
  return visit((before.values ?? {}) as Json, (after.values ?? {}) as Json, "helm.values");
}

/** Puts the stored values in place of masks. Not for another chart, which could print them. */
export async function unmasked(reader: Reader, name: string, settings: SourceSettings): Promise<SourceSettings> {
  const given = valuesOf(settings);
  if (!given) return settings;
  const before = await findSource(reader, name);
  const isSameChart = before !== undefined && chartOf(before) === chartOf(settings);
  const stored = isSameChart ? await inlineValues(reader, name) : undefined;
  const trace = await valueTrace(reader, name);
  const why = isSameChart
    ? "A mask keeps only the value that is stored in the same place"
    : "A mask keeps a stored value only while the source's url, ref, path and chart stay the same";

  function visit(value: Json, known: Json | undefined, path: string): Json {
    if (value === MASKED && known === undefined)
      throw new ApiError("invalid-request", `Give the value of ${path}. ${why}.`);
    if (value === MASKED) return known ?? null;
    if (isObject(value))
      return objectOf(entriesAt(value).map(([key, item]) => [key, visit(item, get(known, key), `${path}.${key}`)]));
    if (!Array.isArray(value)) return value;
    const earlier = earlierItems(value, Array.isArray(known) ? known : [], trace);
    return value.map((item, index) => visit(item, earlier[index], `${path}[${index}]`));
  }
  return withValues(settings, visit(given as Json, stored as Json | undefined, "helm.values") as JsonObject);
}

/**
 * For each item, the stored one that it stands for: the one of its name, or else the one that reads the same. Items
 * that cannot be told apart go by their order, and only while there are as many as before.
 */
function earlierItems(items: Json[], stored: Json[], trace: ValueTrace): (Json | undefined)[] {
  const labelOf = (item: Json): Json => {
    const name = textAt(item, "name");
    return name === undefined || name === MASKED ? item : { name };
  };
  const labels = items.map(labelOf);
  const storedLabels = stored.map((item) => labelOf(readable(item, trace)));
  return labels.map((own, index) => {
    const isAlike = (label: Json | undefined): boolean => equal(label, own);
    const candidates = stored.filter((_, at) => isAlike(storedLabels[at]));
    const turn = labels.slice(0, index).filter(isAlike).length;
    return candidates.length === labels.filter(isAlike).length ? candidates[turn] : undefined;
  });
}

function chartOf(settings: SourceSettings): string {
  if (!isFetched(settings)) return "";
  const type = fetchingModuleOf(settings);
  return JSON.stringify(type.publisherOf?.(settings) ?? type.addressOf(settings));
}
