import { z } from "zod";
import { counts } from "./common";
import { OPEN_STATES } from "../states";

export const overviewSchema = z.object({
  verdicts: counts,
  states: z.record(z.enum(OPEN_STATES), z.int()),
  clusters: z.array(
    z.object({
      name: z.string(),
      problem: z.string().nullable(),
      unconfirmed: z
        .literal(true)
        .optional()
        .describe("The name may now stand for another cluster, and nothing is written until an admin confirms it"),
    }),
  ),
  databaseProblem: z.string().nullable().describe("Why nothing can be recorded or decided just now"),
});
export type Overview = z.infer<typeof overviewSchema>;

export const TOPICS = [
  "sources",
  "objects",
  "reconciliations",
  "clusters",
  "health",
  "history",
  "shares",
  "fights",
  "writers",
] as const;

/** The data of a `change` event. It says what to fetch again, and holds none of it. */
export const changeSchema = z.object({
  topics: z.array(z.enum(TOPICS)),
});
export type Change = z.infer<typeof changeSchema>;
