import { runInNewContext } from "node:vm";
import semver, { type SemVer } from "semver";
import { RemoteError } from "../render/remotes";

/** Helm takes `v1.2` for 1.2.0. */
function parse(version: string): SemVer | null {
  const whole = version.replace(/^v?\d+(?=$|[-+])/, "$&.0").replace(/^v?\d+\.\d+(?=$|[-+])/, "$&.0");
  return /^v?\d+\.\d+\.\d+($|[-+])/.test(whole) ? semver.parse(whole, { loose: true }) : null;
}

/** Whether it names one version, and is no range: `1.0` is one. */
export function isExact(version: string): boolean {
  return semver.valid(version) !== null && /^v?\d/.test(version);
}

/**
 * A range as Helm and Flux write them. Beyond npm's, it may have commas and `!=`, and an alternative that names any
 * prerelease takes in all prereleases.
 */
export function matcherOf(range: string): (version: string) => boolean {
  const alternatives = range.split("||").map((text) => {
    const terms = text
      .replaceAll("=>", ">=")
      .replaceAll("=<", "<=")
      .replace(/([<>=~^])\s+/g, "$1")
      .replace(/(^|[\s,<>=~^])(v?\d+)(?=-\w)/g, "$1$2.x")
      .replace(/(^|[\s,<>=~^])(v?\d+\.[\dx*]+)(?=-\w)/gi, "$1$2.x")
      .split(/[\s,]+/);
    const options = { includePrerelease: /[\dx*]-\w/i.test(text) };
    const rangeOf = (written: string): semver.Range => {
      if (written.length <= 200 && semver.validRange(written) !== null) return new semver.Range(written, options);
      throw new RemoteError("invalid", `${JSON.stringify(range.slice(0, 100))} is not a version or a range of them.`);
    };
    const within = rangeOf(terms.filter((term) => !term.startsWith("!=")).join(" "));
    const excepted = terms.filter((term) => term.startsWith("!=")).map((term) => rangeOf(term.slice(2)));
    return (version: SemVer): boolean => within.test(version) && !excepted.some((each) => each.test(version));
  });
  return (version) => {
    const parsed = parse(version);
    return parsed !== null && alternatives.some((fits) => fits(parsed));
  };
}

/** The version that is spelt as `range` is, or else the highest within it. `what` is whose versions they are. */
export function bestMatch(versions: readonly string[], range: string, what: string): string {
  if (versions.includes(range)) return range;
  const newestFirst = versions
    .flatMap((version) => {
      const parsed = parse(version);
      return parsed ? [{ version, parsed }] : [];
    })
    .sort((a, b) => b.parsed.compare(a.parsed) || b.parsed.compareBuild(a.parsed))
    .map(({ version }) => version);
  const best = newestFirst.find(matcherOf(range));
  if (best !== undefined) return best;
  const newest = newestFirst.length > 0 ? ` The newest are ${newestFirst.slice(0, 3).join(", ")}.` : "";
  throw new RemoteError("not-found", `${what} has no version that matches ${range || "*"}.${newest}`);
}

/** The tags that match a regular expression. It is a repository's, and one can be written to take for ever. */
export function filtered(tags: string[], pattern: string | undefined): string[] {
  if (!pattern) return tags;
  try {
    const context = { tags, pattern: new RegExp(pattern) };
    return [...(runInNewContext("tags.filter((tag) => pattern.test(tag))", context, { timeout: 500 }) as string[])];
  } catch {
    throw new RemoteError("invalid", `${JSON.stringify(pattern)} is not a regular expression, or is too slow a one.`);
  }
}
