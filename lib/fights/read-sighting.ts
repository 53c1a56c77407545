import type { Fight } from "../api/contract";
import { groupKindOf } from "../manifest/identity";
import { equal, isNumeric, textAt, type Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import { MASKED, mayBeSecret } from "../manifest/secret";
import { shorten } from "../plan/wording";
import { MOST_TRAILS, type Trail } from "./evidence";
import { areAlike, movesBetween } from "./moves";
import { oneWriteAt } from "./rate";
import type { Sighting } from "./sighting";

const LONGEST_VALUE = 80;
const LONGEST_PATH = 500;
const LONGEST_NAME = 253;

/** What one write adds to the evidence, or null if nothing. `hash` must be keyed, since it is given Secret values. */
export function readSighting(
  { ref, writer, at, before, after, via, holdsSecrets = false }: Sighting,
  hash: (text: string) => string,
): { type: Fight["type"]; trails: Trail[] } | null {
  if (before.metadata.uid !== after.metadata.uid) return null;
  const user = via === "gate" && writer !== null ? shorten(writer, LONGEST_NAME) : null;
  const trailOf = (path: string, tallies: Trail["tallies"]): Trail => ({
    path,
    tallies,
    since: at,
    counts: oneWriteAt(at),
  });

  if (areAlike(before, after, ["status"])) {
    if (via !== "gate" || !areAlike(before, after)) return null;
    // They all write over the same version.
    const tally = { writer: { user, manager: null }, value: "", wrote: null, times: [{ at, version: String(at) }] };
    return { type: "no-op", trails: [trailOf("", [{ ...tally, did: "nothing" }])] };
  }
  if (groupKindOf(ref) === "Lease.coordination.k8s.io") return null;

  const isSecret = holdsSecrets || mayBeSecret(before) || mayBeSecret(after);
  const hashOf = (value: Json | undefined): string =>
    value === undefined ? "" : hash(canonicalJson(value)).slice(0, 16);
  // The gate is asked about a write to /scale before `managedFields` and the generation record it.
  const isUnrecorded = via === "gate" && equal(before.metadata.managedFields, after.metadata.managedFields);
  const { generation } = before.metadata;
  const hasGeneration = isNumeric(generation) && (isUnrecorded || !equal(generation, after.metadata.generation));
  // The API server tries a write again whenever status moves meanwhile, and each try is over the same generation.
  const versionAt = (path: string): string =>
    hasGeneration && !path.startsWith("metadata.")
      ? `generation ${generation}`
      : (textAt(before.metadata, "resourceVersion") ?? String(at));

  const trails: Trail[] = [];
  for (const { path, from, to, manager, wasOwn } of movesBetween(before, after)) {
    // At the gate, two requesters may go by the same manager's name.
    if ((wasOwn && via === "watch") || path.length > LONGEST_PATH) continue;
    const tally = {
      writer: { user, manager: via === "watch" ? (writer ?? manager) : isUnrecorded ? null : manager },
      wrote: to === undefined ? null : isSecret ? MASKED : shown(to),
      times: [{ at, version: versionAt(path) }],
    };
    trails.push(
      trailOf(path, [
        { ...tally, did: "set", value: hashOf(to) },
        { ...tally, did: "left", value: hashOf(from) },
      ]),
    );
    if (trails.length === 4 * MOST_TRAILS) break;
  }
  return trails.length > 0 ? { type: "flip", trails } : null;
}

function shown(value: Json): string {
  // Through a buffer, because a slice of a string keeps the whole of it in memory.
  return Buffer.from(shorten(canonicalJson(value), LONGEST_VALUE)).toString();
}
