import { shorten } from "../plan/wording";

/** GitHub takes 65,536 characters in a comment. The rest is room for whatever a pipeline puts around this. */
const MAX_LENGTH = 60_000;
const MAX_TEXT_LENGTH = 1000;

const PLAIN_WORD = /^(?:\p{L}+(?:['-]\p{L}+)*|\d+|→|)$/u;
const WORD = /^(\(?)(.*?)([.,;:)]*)$/s;

/** A code span: the one place where a host neither reads markup nor makes links, mentions or emoji. */
export function code(text: string): string {
  const line = shorten(text, MAX_TEXT_LENGTH).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longest + 1);
  return /^[` ]|[` ]$|^$/.test(line) ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** A sentence that may hold users' text. A backslash does not stop a mention, so each unusual word becomes code. */
export function prose(text: string): string {
  const words = shorten(text, MAX_TEXT_LENGTH).trim().split(/\s+/);
  const safe = words.map((word) =>
    word.replace(WORD, (_, open: string, core: string, close: string) =>
      PLAIN_WORD.test(core) ? word : open + code(core) + close,
    ),
  );
  // "1." at the start would open a list.
  return safe.join(" ").replace(/^(\d+)([.)])/, "$1\\$2");
}

export function link(label: string, url: string): string {
  return `[${label}](<${new URL(url).href}>)`;
}

/** As many whole blocks as fit in a pull request's comment. `ending` is told how many did not. */
export function fit(blocks: readonly string[], ending: (omitted: number) => string): string {
  let room = MAX_LENGTH - ending(blocks.length).length;
  const kept = blocks.filter((block) => (room -= block.length + 1) > 0);
  return `${[...kept, ending(blocks.length - kept.length)].join("\n")}\n`;
}
