import { diffArrays } from "diff";
import { isBare, matchOf, textOf, type Template } from "./template";

/**
 * What a live text tells of one placeholder. `exact`: its line matches, in only one way. `split`: its line matches in
 * several. `anchored`: its line has changed, but not beside it. `new`: the live text has no such line.
 */
export type Value = { how: "exact" | "split" | "anchored"; text: string } | { how: "new" | "lost"; text?: undefined };

export interface Reading {
  /** Whether the live text is the template, filled in. */
  fits: boolean;
  values: Value[];
}

const LOST: Value = { how: "lost" };
const WORD = /[A-Za-z\d]/;
const TOKENS = /[A-Za-z\d]+|./gs;
const LINE_START = "\0";
const MAX_ANCHORED_COUNT = 10;
const MAX_ANCHORED_LENGTH = 1000;
/** Only short lines are tried against every other. */
const MAX_SEARCHED_LENGTH = 200;

/** The position of an item's counterpart. It has none if it is `new`, and it may have one if it is `lost`. */
export type Partner = number | "new" | "lost";

type Test = (wanted: number, live: number) => boolean;

interface Likeness {
  /** Settles a pair. */
  same: Test;
  /** Weaker signs, the strongest first. One counts where it leaves no choice. */
  signs: Test[];
  /** Whether an item may be taken for the one that stands in its place. */
  mayReplace: Test;
  /** Whether an item says enough of itself to be looked for away from its neighbours. */
  mayMove: (wanted: number) => boolean;
}

interface Gap {
  wanted: number[];
  live: number[];
}

const MAX_EDITS = 500;
const MAX_PAIRS = 2500;

/** Reads back the values that were put into a template, also where the text around them has changed since. */
export function readValues(template: Template, live: string, wholeWords: boolean): Reading {
  if (live === textOf(template))
    return { fits: true, values: template.placeholders.map(({ text }) => ({ how: "exact", text })) };
  const [lines, liveLines] = [linesOf(template), live.split("\n")];
  const exactly = (line: number, other: number): Value[] | null =>
    valuesOf(lines[line] as Template, liveLines[other] ?? "", wholeWords);
  const inPlace = lines.length === liveLines.length ? lines.map((_, index) => exactly(index, index)) : [null];
  if (inPlace.every((values) => values !== null)) return { fits: true, values: inPlace.flat() };
  const whole = valuesOf(template, live, wholeWords);
  if (whole?.every(({ text = "" }, index) => !text.includes("\n") || maySpanLines(template, index, text)))
    return { fits: true, values: whole };

  const texts = lines.map((line) => textOf(line));
  const loosely = (line: number, other: number): Value[] => anchored(lines[line] as Template, liveLines[other] ?? "");
  const partners = align(lines.length, liveLines.length, {
    same: (line, other) => texts[line] === liveLines[other],
    signs: [
      (line, other) => exactly(line, other) !== null,
      (line, other) =>
        isShort(texts[line]) &&
        isShort(liveLines[other]) &&
        loosely(line, other).some(({ text }) => text !== undefined),
    ],
    mayReplace: () => true,
    mayMove: (line) => WORD.test(lines[line]?.literals.join("") ?? ""),
  });
  // The lines that are left over may be the rest of a value from a vault.
  const hasSpareLines = partners.filter((partner) => typeof partner === "number").length < liveLines.length;
  const values = partners.flatMap((partner, line): Value[] =>
    typeof partner === "number"
      ? (exactly(line, partner) ?? loosely(line, partner))
      : (lines[line]?.placeholders.map(() => ({ how: partner })) ?? []),
  );
  const isCut = (index: number): boolean => hasSpareLines && template.placeholders[index]?.form === "vault";
  return { fits: false, values: values.map((value, index) => (isCut(index) ? LOST : value)) };
}

function isShort(line = ""): boolean {
  return line.length <= MAX_SEARCHED_LENGTH;
}

/** Flux takes the line breaks out of a value. Other lines after one are more likely lines that the manifest dropped. */
function maySpanLines(template: Template, index: number, value: string): boolean {
  const { literals, placeholders } = template;
  if (isBare(template)) return true;
  if (placeholders[index]?.form !== "vault") return false;
  const beginsLine = /^[ \t]*$/.test(literals[index]?.split("\n").at(-1) ?? "");
  return beginsLine || value.startsWith("-----BEGIN");
}

function linesOf({ literals, placeholders }: Template): Template[] {
  const lines: Template[] = [];
  for (const [index, literal] of literals.entries()) {
    for (const [place, part] of literal.split("\n").entries()) {
      if (place > 0 || index === 0) lines.push({ literals: [], placeholders: [] });
      lines.at(-1)?.literals.push(part);
    }
    lines.at(-1)?.placeholders.push(...placeholders.slice(index, index + 1));
  }
  return lines;
}

function valuesOf(template: Template, text: string, wholeWords: boolean): Value[] | null {
  const values = matchOf(template, text, wholeWords);
  if (!values || values.length < 2) return values?.map((value) => ({ how: "exact", text: value })) ?? null;
  const reversed = (part: string): string => part.split("").reverse().join("");
  const fromTheEnd = matchOf({ ...template, literals: template.literals.map(reversed).reverse() }, reversed(text));
  return values.map((value, index) => ({
    how: reversed(value) === fromTheEnd?.at(-1 - index) ? "exact" : "split",
    text: value,
  }));
}

/** A value is found between the text before it and the text after it, if each says enough and occurs only once. */
function anchored(line: Template, live: string): Value[] {
  const { literals, placeholders } = line;
  if (
    placeholders.length === 0 ||
    placeholders.length > MAX_ANCHORED_COUNT ||
    Math.max(live.length, textOf(line).length) > MAX_ANCHORED_LENGTH
  )
    return placeholders.map(() => LOST);
  const tokensOf = (text: string): string[] => text.match(TOKENS) ?? [];
  const parts = literals.map((literal, index) =>
    tokensOf(`${index === 0 ? LINE_START : ""}${literal}${index === placeholders.length ? "\n" : ""}`),
  );
  const [tokens, ownTokens] = [tokensOf(`${LINE_START}${live}\n`), parts.flatMap((part) => [...part, ""])];

  return placeholders.map((_, index): Value => {
    const before = parts[index]?.toReversed() ?? [];
    const left = longestRun(before, tokens.toReversed());
    const start = tokens.length - left.at;
    const right = longestRun(parts[index + 1] ?? [], tokens.slice(start));
    if (!left.isUnique || !right.isUnique || !longestRun(left.run, ownTokens.toReversed()).isUnique) return LOST;
    const [leftText, rightText] = [left.run.join(""), right.run.join("")];
    const isNamed = WORD.test(leftText) || (leftText.endsWith(LINE_START) && WORD.test(rightText));
    // Values have dots, dashes, spaces and `://` of their own, so none of those shows where one ends.
    const mayBeInside = /^[._ -]$/.test(rightText) || (rightText === ":" && tokens[start + right.at + 1] === "/");
    if (!isNamed || mayBeInside) return LOST;
    return { how: "anchored", text: tokens.slice(start, start + right.at).join("") };
  });
}

/** The longest beginning of `wanted` that occurs in `tokens`. */
function longestRun(wanted: string[], tokens: string[]): { run: string[]; at: number; isUnique: boolean } {
  let [longest, at, count] = [0, 0, 0];
  for (const start of tokens.keys()) {
    let length = 0;
    while (length < wanted.length && wanted[length] === tokens[start + length]) length++;
    if (length > longest) [longest, at, count] = [length, start, 1];
    else if (length === longest) count++;
  }
  return { run: wanted.slice(0, longest), at, isUnique: longest > 0 && count === 1 };
}

/** Finds the live counterpart of each item of a list, or line of a text, without guessing between two. */
export function align(wantedCount: number, liveCount: number, likeness: Likeness): Partner[] {
  const partners = new Map<number, number>();
  const taken = new Set<number>();
  const pair = (wanted: number, live: number): void => {
    partners.set(wanted, live);
    taken.add(live);
  };
  const open = ({ wanted, live }: Gap): Gap => ({
    wanted: wanted.filter((index) => !partners.has(index)),
    live: live.filter((index) => !taken.has(index)),
  });
  const pairInPlace = ({ wanted, live }: Gap, test: Test): void => {
    if (wanted.length === live.length && wanted.every((index, place) => test(index, live[place] as number)))
      wanted.forEach((index, place) => pair(index, live[place] as number));
  };
  const pairUnrivalled = ({ wanted, live }: Gap, test: Test): void => {
    if (wanted.length * live.length > MAX_PAIRS) return;
    for (const index of wanted) {
      const [only, another] = live.filter((other) => test(index, other));
      if (only === undefined || another !== undefined) continue;
      if (wanted.every((rival) => rival === index || !test(rival, only))) pair(index, only);
    }
  };

  const all = { wanted: [...Array(wantedCount).keys()], live: [...Array(liveCount).keys()] };
  const gaps = gapsBetweenSame(all, likeness.same, pair);
  for (const sign of [likeness.same, ...likeness.signs]) {
    for (const gap of gaps) {
      pairInPlace(open(gap), sign);
      pairUnrivalled(open(gap), sign);
    }
    pairUnrivalled(open(all), (wanted, live) => likeness.mayMove(wanted) && sign(wanted, live));
  }
  for (const gap of gaps) pairInPlace(open(gap), likeness.mayReplace);

  const lost = new Set(gaps.map(open).flatMap(({ wanted, live }) => (live.length > 0 ? wanted : [])));
  return all.wanted.map((index) => partners.get(index) ?? (lost.has(index) ? "lost" : "new"));
}

function gapsBetweenSame(all: Gap, same: Test, pair: (wanted: number, live: number) => void): Gap[] {
  const runs = diffArrays(all.wanted, all.live, { comparator: same, maxEditLength: MAX_EDITS });
  if (!runs) return [all];
  const gaps: Gap[] = [];
  let [wanted, live] = [0, 0];
  let gap: Gap | undefined;
  for (const { added, removed, count } of runs) {
    if (!added && !removed) gap = undefined;
    else if (!gap) gaps.push((gap = { wanted: [], live: [] }));
    for (let n = 0; n < count; n++) {
      if (removed) gap?.wanted.push(wanted++);
      else if (added) gap?.live.push(live++);
      else pair(wanted++, live++);
    }
  }
  return gaps;
}
