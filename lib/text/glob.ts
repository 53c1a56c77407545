/** `*` is any text, `?` any one character, and `\` makes the next one literal. */
export function fitsGlob(glob: string, text: string): boolean {
  if (!/[*?\\]/.test(glob)) return glob === text;
  const tokens = glob.match(/\\?./gs) ?? [];
  // Not a RegExp, which can take exponential time. Only the last `*` ever needs to take more.
  let [token, offset, star, taken] = [0, 0, -1, 0];
  while (offset < text.length) {
    const wanted = tokens[token];
    if (wanted === "*") [star, taken] = [token++, offset];
    else if (wanted === "?" || wanted?.at(-1) === text[offset]) [token, offset] = [token + 1, offset + 1];
    else if (star >= 0) [token, offset] = [star + 1, ++taken];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === "*");
}

/** The glob that fits only this text. */
export function literalGlob(text: string): string {
  return text.replace(/[*?\\]/g, "\\$&");
}

/** Null unless it is one plain text, and so can fit nothing else. */
export function soleText(globs: string | string[] | undefined): string | null {
  return typeof globs === "string" && globs === literalGlob(globs) ? globs : null;
}

/** `parts` are globs of one name each, or `**` for any number of names. */
export function fitsPath(parts: string[], names: string[]): boolean {
  // Whether the parts so far can take exactly that many names.
  let takes = [true, ...names.map(() => false)];
  for (const part of parts) {
    takes = takes.map((_, count, before) =>
      part === "**"
        ? before.slice(0, count + 1).includes(true)
        : before[count - 1] === true && fitsGlob(part, names[count - 1] ?? ""),
    );
  }
  return takes[names.length] === true;
}
