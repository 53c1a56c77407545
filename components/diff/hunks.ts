/** Lines `start` up to, but not including, `end`, counted from 1. */
export interface Span {
  start: number;
  end: number;
}

export interface Hunk {
  original: Span;
  modified: Span;
}

/** A step down both of Monaco's texts: which of them have a line there. */
export type Stride = "same" | "changed" | "original" | "modified";

/** Only lines that correspond share a hunk, so an added line never stands opposite an unrelated default. */
export function hunksOf(strides: Stride[]): Hunk[] {
  const hunks: Hunk[] = [];
  let [original, modified] = [1, 1];
  for (const [index, stride] of strides.entries()) {
    // Each changed line is its own hunk, so that the next stays level when one side wraps.
    const opens = stride === "changed" || (stride !== "same" && stride !== strides[index - 1]);
    if (opens)
      hunks.push({ original: { start: original, end: original }, modified: { start: modified, end: modified } });
    if (stride !== "modified") original++;
    if (stride !== "original") modified++;
    const hunk = hunks.at(-1);
    if (hunk && stride !== "same") [hunk.original.end, hunk.modified.end] = [original, modified];
  }
  return hunks;
}
