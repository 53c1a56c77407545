import { basename } from "node:path";
import { whyNotContent } from "../../manifest/absent-content";
import { ManifestError, type Manifest } from "../../manifest/parse";
import { counterparts, keyOfPlace, placesThatDiffer } from "./differences";
import { Lookups } from "./lookups";
import type { ChartSubject } from "./render-release";
import { isChartFault } from "./study";

const ALWAYS_READ = /^(charts\/[^/]+\/)*((Chart|values)\.yaml$|templates\/|crds\/)/;

/**
 * Throws if the chart reads a Git LFS pointer or a git-crypt file. One that only lies in its folder, such as a picture
 * for its README, does no harm.
 */
export async function refuseStandInFiles(
  { templating, view, filesThatMention }: ChartSubject,
  files: ReadonlyMap<string, Buffer>,
  pathOf: (inChart: string) => string,
): Promise<void> {
  const standIns = [...files].flatMap(([inChart, bytes]) => {
    const why = whyNotContent(bytes);
    return why === null ? [] : [{ inChart, error: new ManifestError(why, pathOf(inChart)) }];
  });
  if (standIns.length === 0) return;
  for (const { inChart, error } of standIns) {
    const named = new RegExp(`["/]${basename(inChart).replace(/[^\w-]/g, "\\$&")}"`);
    const isNamed = filesThatMention(named).some((file) => /(^|\/)templates\//.test(file));
    if (isNamed || ALWAYS_READ.test(inChart)) throw error;
  }

  const render = (changed: typeof standIns): Promise<Manifest[] | null> =>
    templating
      .render({
        revision: null,
        lookUp: new Lookups(view, () => ({ kind: "missing" })).lookUp,
        files: new Map(changed.map(({ inChart }) => [inChart, "other"])),
      })
      .catch((error: unknown) => (isChartFault(error) ? null : Promise.reject(error as Error)));
  const first = await render([]);
  const drawn = new Set([...differences(first, await render([])), ...differences(first, await render([]))]);
  const matter = async (changed: typeof standIns): Promise<boolean> =>
    differences(first, await render(changed)).some((place) => !drawn.has(place));
  if (!(await matter(standIns))) return;
  for (const standIn of standIns) if (await matter([standIn])) throw standIn.error;
}

function differences(rendering: Manifest[] | null, other: Manifest[] | null): string[] {
  if (!rendering || !other || rendering.length !== other.length) return rendering === other ? [] : ["all"];
  const others = counterparts(rendering, other);
  return rendering.flatMap(({ object }, index) => {
    const theirs = others[index]?.object;
    return (theirs ? placesThatDiffer(object, theirs) : [[]]).map((at) => keyOfPlace([index, ...at]));
  });
}
