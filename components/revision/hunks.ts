import { diffLines, diffWordsWithSpace, type ChangeObject } from "diff";

/** Past this many edits a finer diff takes long and says little, so the whole is shown as replaced. */
const MAX_EDITS = 1000;
/** Of unchanged text, kept on each side of a change within a line. */
const CONTEXT_LENGTH = 60;

export interface Piece {
  text: string;
  changed: boolean;
}

export interface Hunk {
  /** Where it first occurs in the new text. */
  line: number;
  /** How often this very replacement occurs. */
  times: number;
  /** The line above its first occurrence. */
  context: string;
  removed: Piece[];
  added: Piece[];
}

/** The distinct replacements that turn one text into another. */
export function hunksOf(before: string, after: string): Hunk[] {
  const hunks = new Map<string, Hunk>();
  const changes = diffLines(before, after, { maxEditLength: MAX_EDITS }) ?? replaced(before, after);
  let [line, context] = [1, ""];
  changes.forEach((change, index) => {
    if (change.added || (change.removed && !changes[index + 1]?.added)) {
      const previous = changes[index - 1];
      const removed = change.removed ? change.value : previous?.removed ? previous.value : "";
      const added = change.added ? change.value : "";
      const key = JSON.stringify([removed, added]);
      const hunk = hunks.get(key) ?? { line, times: 0, context, ...piecesOf(...dedented(removed, added)) };
      hunks.set(key, { ...hunk, times: hunk.times + 1 });
    } else if (!change.removed) {
      context = elided(change.value.split("\n").at(-2) ?? "");
    }
    if (!change.removed) line += change.count;
  });
  return [...hunks.values()];
}

function replaced(before: string, after: string): ChangeObject<string>[] {
  return [
    { value: before, removed: true, added: false, count: 0 },
    { value: after, removed: false, added: true, count: 0 },
  ];
}

/** Without the indentation that all their lines share. */
function dedented(before: string, after: string): [string, string] {
  const indents = `${before}\n${after}`.match(/^ *(?=[^ \n])/gm) ?? [""];
  const shared = new RegExp(`^ {${indents.reduce((least, { length }) => Math.min(least, length), Infinity)}}`, "gm");
  return [before.replace(shared, ""), after.replace(shared, "")];
}

function piecesOf(before: string, after: string): Pick<Hunk, "removed" | "added"> {
  const words = (before && after && diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS / 5 })) || null;
  const side = (other: "added" | "removed"): Piece[] =>
    (words ?? replaced(before, after))
      .filter((word) => !word[other] && word.value !== "")
      .map(({ value, added, removed }) =>
        added || removed ? { text: value, changed: words !== null } : { text: elided(value), changed: false },
      );
  return { removed: side("added"), added: side("removed") };
}

function elided(text: string): string {
  return text.length > 3 * CONTEXT_LENGTH ? `${text.slice(0, CONTEXT_LENGTH)} … ${text.slice(-CONTEXT_LENGTH)}` : text;
}
