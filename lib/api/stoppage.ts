import type { Token } from "./contract";

/** Why a token or a link that has not expired does not work now, or null if it does. The server and the pages share it. */
export function stoppageOf({
  suspended,
  lapsesAt,
}: Pick<Token, "suspended" | "lapsesAt">): "suspended" | "lapsed" | null {
  if (suspended) return "suspended";
  return lapsesAt !== null && Date.parse(lapsesAt) <= Date.now() ? "lapsed" : null;
}
