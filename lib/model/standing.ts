import type { Verdict } from "../plan/types";

/** The verdicts in three words. An orphaned or skipped object is compared with nothing, and so is in none of them. */
export const STANDINGS = {
  inSync: ["in-sync"],
  outOfSync: ["create", "update", "recreate", "delete"],
  unclear: ["invalid", "unknown"],
} satisfies Record<string, Verdict[]>;
export type Standing = keyof typeof STANDINGS;

export function standingOf(verdict: Verdict): Standing | undefined {
  return (Object.keys(STANDINGS) as Standing[]).find((name) => STANDINGS[name].some((each) => each === verdict));
}
