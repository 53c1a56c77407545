/** All that takes no room or passes for a space, but for a tab, a line feed and the space itself. */
const UNSEEN = /(?![\t\n ])[\p{Cc}\p{Cf}\p{Co}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;
/** A character with the accents, or the Korean vowels and finals, that are drawn as a part of it. */
const CLUSTER = /[^](?:\p{M}|[\u1160-\u11ff])*/gu;
const UNUSUAL = /[^\t\n -~]/gu;

/** Spells what cannot be seen, and what looks exactly like its usual form, as `e` with a loose accent does like `é`. */
function spelt(text: string, spell: (character: string) => string): string {
  if (text.search(UNUSUAL) < 0) return text;
  const usual =
    text.normalize() === text
      ? text
      : text.replace(CLUSTER, (cluster) =>
          cluster.normalize() === cluster ? cluster : cluster.replace(UNUSUAL, spell),
        );
  return usual.replace(UNSEEN, spell);
}

/** For showing a value: two texts that differ then look different. */
export function visible(text: string): string {
  return spelt(text, (character) => {
    const point = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return character === "\r" ? "⟨CR⟩" : `⟨U+${point}⟩`;
  });
}

/** As `visible`, but in JSON's own escapes, so that JSON reads back the same. */
export function escapeUnseen(text: string): string {
  return spelt(text, (character) =>
    character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
}
