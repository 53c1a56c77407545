import { labelHoldersOn, parsePath } from "../manifest/field-path";
import { listOf, plural } from "../text/wording";
import type { Group, Line } from "./group-schemas";
import { MAX_PATHS, type ChangeSummary, type Edit } from "./group-summary";

const MAX_LINES = 8;

/** A distinct change, and how many objects make it. */
export interface Variant {
  change: ChangeSummary;
  objects: number;
}

interface Tally {
  edit: Edit;
  paths: Set<string>;
  /** The most that any one object has. */
  places: number;
  variants: Set<Variant>;
  edits: number;
}

/** What a group's row shows of its edits, and a sentence that owns up to the rest. */
export function linesOf(variants: readonly Variant[]): Pick<Group, "lines" | "caveat"> {
  const tallies = tally(variants).sort((a, b) => rankOf(a) - rankOf(b) || objectsOf(b) - objectsOf(a));
  // A few members' own edits would pass for the whole group's, so they are shown all together or not at all.
  const isCrowded = variants.length > 1 && tallies.length > MAX_LINES;
  const shown = tallies.filter((line) => !isCrowded || line.variants.size > 1).slice(0, MAX_LINES);
  const total = variants.reduce((sum, { change, objects }) => sum + change.editCount * objects, 0);
  const unshown = total - shown.reduce((sum, { edits }) => sum + edits, 0);
  const lines = shown.map(lineOf);
  const caveats = [differencesOf(variants), omissionsOf(lines, unshown)].filter((sentence) => sentence !== null);
  return { lines, caveat: caveats.join(" ") || null };
}

function tally(variants: readonly Variant[]): Tally[] {
  const tallies = new Map<string, Tally>();
  for (const variant of variants) {
    for (const edit of variant.change.edits) {
      const found = tallies.get(edit.hash) ?? { edit, paths: new Set(), places: 0, variants: new Set(), edits: 0 };
      for (const path of edit.paths) found.paths.add(path);
      found.places = Math.max(found.places, edit.places);
      found.variants.add(variant);
      found.edits += edit.places * variant.objects;
      tallies.set(edit.hash, found);
    }
  }
  return [...tallies.values()];
}

/** What forces a recreate or undoes someone's work leads, then what is quickest to read. Labels and annotations trail. */
function rankOf({ edit, paths }: Tally): number {
  if (edit.class === "immutable") return 0;
  if (edit.class === "drifted") return 1;
  if ([...paths].every(isLabel)) return 5;
  const sides = [edit.from, edit.to].filter((side) => side !== null);
  if (sides.some((side) => "excerpt" in side)) return 4;
  return sides.some((side) => "value" in side && typeof side.value === "object") ? 3 : 2;
}

/** A custom resource may hold its pods' labels in a field such as `podMetadata`. */
function isLabel(path: string): boolean {
  return labelHoldersOn(parsePath(path)).some((field) => field.toLowerCase().endsWith("metadata"));
}

function objectsOf({ variants }: Tally): number {
  return [...variants].reduce((sum, { objects }) => sum + objects, 0);
}

function lineOf(line: Tally): Line {
  const { class: fieldClass, from, to } = line.edit;
  const paths = [...line.paths].slice(0, MAX_PATHS);
  return {
    paths,
    morePaths: Math.max(line.paths.size, line.places) - paths.length,
    class: fieldClass,
    from,
    to,
    objects: objectsOf(line),
  };
}

function differencesOf(variants: readonly Variant[]): string | null {
  const [first] = variants;
  if (!first || variants.length === 1) return null;
  const { areas, reach } = first.change;
  const where = reach === "body" && areas.length > 0 ? ` to ${listOf(areas)}` : "";
  const masked = variants.some(({ change }) => change.hash === null) ? " Masked values may all differ." : "";
  return `Not identical: ${variants.length} different changes${where}.${masked}`;
}

function omissionsOf(lines: readonly Line[], unshown: number): string | null {
  const isCut = lines.some(({ from, to }) => [from, to].some((side) => side && "excerpt" in side && !side.complete));
  const omitted = [
    ...(unshown > 0 ? [plural(unshown, lines.length > 0 ? "more field change" : "field change")] : []),
    ...(isCut ? ["the rest of long values"] : []),
  ];
  return omitted.length > 0 ? `Not shown here: ${listOf(omitted)}.` : null;
}
