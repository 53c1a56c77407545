import type { KubeObject } from "../manifest/identity";
import { isObject, listAt } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import { remembering } from "../manifest/remembering";

const LONGEST_SHARED = 8000;
const MOST_SHARED = 1000;

const sharedCopyOf = remembering(MOST_SHARED, parseJson);

/**
 * Swaps each `fieldsV1` for an equal one that other objects hold. They are about half of an object's memory, and alike
 * for all that come from one template. Nothing may change them afterwards.
 */
export function shareFields(object: KubeObject): void {
  for (const entry of listAt(object.metadata, "managedFields")) {
    if (!isObject(entry) || !isObject(entry.fieldsV1)) continue;
    const text = printJson(entry.fieldsV1);
    if (text.length <= LONGEST_SHARED) entry.fieldsV1 = sharedCopyOf(text);
  }
}
