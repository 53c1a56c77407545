import { FetchError } from "../../../model/error";
import { fitsGlob, fitsPath } from "../../../text/glob";

const MOST_ALTERNATIVES = 1000;
const CHOICE = /(?<!\\)(?:\{([^{}]*)\}|\[([^\]]+)\])/;

/** A test of whole paths, in which `*` also crosses `/`. */
export function looseGlob(glob: string): (path: string) => boolean {
  const globs = alternativesOf(glob);
  return (path) => globs.some((each) => fitsGlob(each, path));
}

/** A test of whole paths, in which `*` stays within a name, and `**` is any number of folders. */
export function pathGlob(glob: string): (path: string) => boolean {
  const globs = alternativesOf(glob).map((each) => each.split("/"));
  return (path) => globs.some((parts) => fitsPath(parts, path.split("/")));
}

export function isGlob(path: string): boolean {
  return /[*?[{]/.test(path);
}

/** The folder under which all that fits lies. */
export function baseOf(glob: string): string {
  const parts = glob.split("/");
  const open = parts.findIndex(isGlob);
  return parts.slice(0, open).join("/") || ".";
}

/** Spells out each `{a,b}` and `[a-c]`. */
function alternativesOf(glob: string): string[] {
  const [open, plain] = [[glob], [] as string[]];
  for (let next = open.pop(); next !== undefined; next = open.pop()) {
    const choice = CHOICE.exec(next);
    if (!choice) plain.push(next);
    else {
      const [before, after] = [next.slice(0, choice.index), next.slice(choice.index + choice[0].length)];
      open.push(...(choice[1]?.split(",") ?? membersOf(choice[2] ?? "")).map((each) => before + each + after));
    }
    if (open.length + plain.length > MOST_ALTERNATIVES)
      throw new FetchError("A glob has more alternatives than the limit of 1,000.");
  }
  return plain;
}

/** Of printable ASCII, escaped. */
function membersOf(set: string): string[] {
  const isNegated = /^[!^]/.test(set);
  const ranges = [...set.slice(isNegated ? 1 : 0).matchAll(/(.)(?:-(.))?/g)];
  return Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index))
    .filter(
      (mark) => mark !== "/" && isNegated !== ranges.some(([, from = "", to = from]) => from <= mark && mark <= to),
    )
    .map((mark) => `\\${mark}`);
}
