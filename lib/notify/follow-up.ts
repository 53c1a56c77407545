import { groupBy } from "../manifest/group-by";
import { DRIFT_ENDINGS } from "../model/drift";
import { nextId } from "../store/ids";
import { outcomesIn, type Matter } from "../store/matters";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import { listOf, plural } from "../text/wording";
import type { Notice } from "./notice";

const OPENINGS: Partial<Record<Notice["event"], string>> = {
  revision: "The revision is settled",
  drift: "The drift is settled",
  held: "The held writes are settled",
  "write-failed": "The failed writes are settled",
};

/** Says how a matter ended. It names the same objects as `told` did, so that it can be read alone. */
export async function followUpOf(reader: Reader, { id, source }: Matter, told: Notice): Promise<Notice> {
  const outcomes = (await outcomesIn(reader, id)).map(({ ending, state }) => {
    if (state === "rejected") return "left as it is by a rejection";
    if (ending !== null) return DRIFT_ENDINGS[ending];
    return state === "applied" ? "written" : "no longer in need of a write";
  });
  const counts = [...groupBy(outcomes, (words) => words)].map(
    ([words, all]) => `${plural(all.length, "object")} ${words}`,
  );
  const opening = OPENINGS[told.event];
  const summary = !(await findSource(reader, source))
    ? "The source was deleted."
    : opening
      ? `${opening}: ${listOf(counts, Infinity)}.`
      : "Its manifests load again.";
  return {
    ...told,
    id: nextId(),
    event: "closed",
    closes: { id: told.id, event: told.event },
    at: new Date().toISOString(),
    summary,
    impacts: [],
    worstImpact: null,
  };
}
