/** All that takes no room or passes for a space, but for a tab, a line feed and the space itself. */
const UNSEEN = /(?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}](?<!\p{Cs}|\p{Cn})/gu;

/** For showing a value: two texts that differ then look different. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character) => {
    const point = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
    return character === "\r" ? "␍" : `⟨U+${point}⟩`;
  });
}
