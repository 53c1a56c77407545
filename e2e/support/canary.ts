const CORE = "Xq7Zk29wTm4Rv8Lp";

/** A secret value. Its label tells which one got out. */
export const canary = (label: string) => `${label}-${CORE}`;

/** Base64 spells a text in one of three ways, by where it starts. The ends depend on its neighbours, and are cut off. */
const SPELLINGS = [CORE, ...["", "-", "--"].map((before) => btoa(before + CORE).slice(4, -4))];

/** The surroundings of the first canary of each spelling in `text`. */
export function canariesIn(text: string) {
  return SPELLINGS.map((spelling) => text.indexOf(spelling))
    .filter((at) => at >= 0)
    .map((at) => text.slice(Math.max(at - 120, 0), at + 40));
}
