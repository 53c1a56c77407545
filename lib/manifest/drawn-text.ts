import type { Json } from "./json";
import type { Drawn } from "./provenance";

type Layout = Pick<Drawn, "parts" | "encoded">;

/** What is drawn whole, though much of it is the same each time: a PEM block, or a bcrypt hash. */
export const PEM_BLOCK = /-----BEGIN [A-Z ]+-----[\sA-Za-z0-9+/=]+-----END [A-Z ]+-----/g;
export const SALTED_HASH = /\$2[abxy]\$\d\d\$[./A-Za-z0-9]{53}/g;

/** Latin-1 keeps every byte, whatever the text is in. */
export function textOf(value: string, { encoded }: Layout): string {
  return encoded ? Buffer.from(value, "base64").toString("latin1") : value;
}

export function drawsOf(parts: readonly string[]): string[] {
  return parts.filter((_, index) => index % 2 === 1);
}

export function withDraws(parts: readonly string[], draws: readonly (string | undefined)[]): string[] {
  return parts.map((part, index) => (index % 2 === 1 ? (draws[(index - 1) / 2] ?? part) : part));
}

export function valueOfParts(parts: readonly string[], { encoded }: Layout): string {
  return encoded ? Buffer.from(parts.join(""), "latin1").toString("base64") : parts.join("");
}

/**
 * What another version of a text holds in the place of each drawn part, or undefined where that cannot be told. The
 * fixed parts may have changed too. `earlier` is how the other version may have been made.
 */
export function drawsIn(other: Json | undefined, layout: Layout, earlier?: Layout): (string | undefined)[] {
  if (typeof other !== "string" || other === "") return [];
  const { parts = ["", "", ""] } = layout;
  const [text, own] = [textOf(other, layout), drawsOf(parts)];
  const exact = between(text, parts);
  if (exact?.every((found, index) => isLike(found, own[index] ?? ""))) return exact;
  const asBefore = own.length === 1 && earlier?.parts?.length === 3 ? between(text, earlier.parts) : null;
  const similar = byLikeness(text, parts);
  // A part may be of another length or alphabet, as when someone has set a password, but it cannot swallow lines.
  const isWhole = parts.length === 3 && `${parts[0]}${parts[2]}`.trim() === "";
  return own.map((draw, index) =>
    [asBefore?.[index], similar[index], exact?.[index]].find(
      (found) => found && (isWhole || draw.includes("\n") || !found.includes("\n")),
    ),
  );
}

/** Whether a text differs from the one that has this layout in nothing but its draws. */
export function fitsParts(text: string, { parts = ["", "", ""] }: Layout): boolean {
  return between(text, parts) !== null;
}

/** The texts between the fixed parts. Null unless those are all there, in order. */
function between(text: string, parts: readonly string[]): string[] | null {
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (!text.startsWith(first) || !text.slice(first.length).endsWith(last)) return null;
  const inner = text.slice(first.length, text.length - last.length);
  const found: string[] = [];
  let from = 0;
  for (let index = 2; index < parts.length - 1; index += 2) {
    const [draw = "", fixed = ""] = [parts[index - 1], parts[index]];
    // A draw may hold the text that follows it, so the place that its usual length gives is tried first.
    const to = inner.startsWith(fixed, from + draw.length) ? from + draw.length : inner.indexOf(fixed, from);
    if (to < 0) return null;
    found.push(inner.slice(from, to));
    from = to + fixed.length;
  }
  return [...found, inner.slice(from)];
}

const labelOf = (block: string): string | undefined => /^-----BEGIN [A-Z ]+-----/.exec(block)?.[0];
const isWord = (text: string | undefined): boolean => text !== undefined && /^[A-Za-z0-9]+$/.test(text);

function isLike(found: string, draw: string): boolean {
  if (labelOf(draw)) return labelOf(found) === labelOf(draw) && found.endsWith("-----");
  return found.length === draw.length && (isWord(draw) ? isWord(found) : /\s/.test(draw) || !/\s/.test(found));
}

/** For each drawn part, the one stretch of `text` that looks like it, and has the most of its surroundings. */
function byLikeness(text: string, parts: readonly string[]): (string | undefined)[] {
  const fixed = withDraws(parts, drawsOf(parts).fill("\0")).join("");
  const candidates = drawsOf(parts).flatMap((draw, index) => {
    const [before = "", after = ""] = [parts[2 * index], parts[2 * index + 2]];
    return stretchesLike(text, draw, before.at(-1), after[0])
      .map(({ at, found }) => {
        const context = shared(text, at - 1, before, -1) + shared(text, at + found.length, after, 1);
        return { index, at, found, score: found === draw ? text.length + 1 : context };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .slice(0, 20)
      .filter(({ found }) => !fixed.includes(found));
  });
  const chosen: (string | undefined)[] = [];
  const [decided, taken] = [new Set<number>(), new Set<number>()];
  for (const { index, at, found, score } of candidates.sort((a, b) => b.score - a.score)) {
    if (decided.has(index) || taken.has(at)) continue;
    decided.add(index);
    const isTied = candidates.some((it) => it.index === index && it.score === score && it.found !== found);
    if (isTied) continue;
    taken.add(at);
    chosen[index] = found;
  }
  return chosen;
}

function stretchesLike(text: string, draw: string, left?: string, right?: string): { at: number; found: string }[] {
  const stretches = labelOf(draw)
    ? [...text.matchAll(PEM_BLOCK)].map(({ index, 0: found }) => ({ at: index, found }))
    : [];
  // It is no part of a longer word, unless the chart makes it one.
  const isEdge = (char: string | undefined, own: string | undefined): boolean => !isWord(char) || isWord(own);
  for (let at = 0; !labelOf(draw) && draw !== "" && at + draw.length <= text.length; at++)
    if (isEdge(text[at - 1], left) && isEdge(text[at + draw.length], right))
      stretches.push({ at, found: text.slice(at, at + draw.length) });
  return stretches.filter(({ found }) => isLike(found, draw));
}

/** How many characters of `text`, from `at` onwards or backwards, are those at the near end of `context`. */
function shared(text: string, at: number, context: string, way: 1 | -1): number {
  const start = way === 1 ? 0 : context.length - 1;
  let count = 0;
  while (count < context.length && text[at + way * count] === context[start + way * count]) count++;
  return count;
}
