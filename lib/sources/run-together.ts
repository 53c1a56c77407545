import { describeRef, refOf } from "../manifest/identity";
import { describeOrigin } from "../manifest/origin";
import type { Manifest } from "../manifest/parse";
import type { RevisionFlag } from "../model/records";

const MOST_NAMED = 5;

/** As in kubectl, the last of two objects with no `---` between them wins, and the first is gone without a word. */
export function runTogether(manifests: readonly Manifest[]): RevisionFlag[] {
  return manifests
    .filter(({ origin }) => origin.repeatsKind)
    .slice(0, MOST_NAMED)
    .map(({ object, origin }) => ({
      kind: "run-together",
      message: `A \`---\` seems to be missing: the manifest at ${describeOrigin(origin)} has two kinds, so only ${describeRef(refOf(object))} is read from it.`,
    }));
}
