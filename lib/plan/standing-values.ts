import { drawsIn, drawsOf, valueOfParts, withDraws } from "../manifest/drawn-text";
import { printPath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { equal } from "../manifest/json";
import { provenanceOf, replacedIn, valueIn, type Place } from "../manifest/provenance";
import { counterpartIn } from "./drawn-place";
import type { Problem } from "./types";

const REDRAWN = {
  basis: "The chart generates this value. It is drawn again, because what it was drawn for has changed.",
  item: "The chart generates this value. Its item cannot be told apart in the live list, so it is drawn again.",
  lost: "The chart generates part of this text. That part cannot be told apart in the live text, so it is drawn again.",
};

/** A chart's manifest with the live values in place of those that it drew, and a warning of each that is drawn again. */
export function withStandingValues(
  manifest: KubeObject,
  observed: KubeObject | null,
  previous?: KubeObject | null,
): { manifest: KubeObject; problems: Problem[] } {
  const problems: Problem[] = [];
  let standing = manifest;
  const all = provenanceOf(manifest).drawn ?? [];
  for (const drawn of all) {
    const { at, parts, replaces } = drawn;
    const { value: live, isLost } = counterpartIn(observed, manifest, all, at);
    if (isLost) problems.push(warning(at, REDRAWN.item));
    if (live === undefined || live === "" || equal(live, valueIn(manifest, at))) continue;
    if (equal(live, replaces)) {
      problems.push(warning(at, REDRAWN.basis));
      continue;
    }
    const earlier = provenanceOf(previous).drawn?.find((other) => equal(other.at, at));
    const found = drawsIn(live, drawn, earlier);
    if (parts && drawsOf(parts).some((_, index) => found[index] === undefined))
      problems.push(warning(at, REDRAWN.lost));
    const isText = parts !== undefined || found[0] !== undefined;
    standing = replacedIn(standing, at, isText ? valueOfParts(withDraws(parts ?? ["", "", ""], found), drawn) : live);
  }
  return { manifest: standing, problems };
}

function warning(at: Place, message: string): Problem {
  const steps = at.map((step) =>
    typeof step === "string" ? { field: step } : typeof step === "number" ? { index: step } : { key: step },
  );
  return { severity: "warning", message, path: printPath(steps) };
}
