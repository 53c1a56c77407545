import { z } from "zod";
import { address, pageQuerySchema, timestamp } from "./common";
import { objectFilterSchema } from "./objects";

export const FIGHT_TYPES = ["flip", "no-op", "restless"] as const;

const writer = z.object({
  user: z.string().nullable().describe("The requester. Only a gate sees it"),
  manager: z.string().nullable().describe("The field manager. A removal, or a write that changes nothing, leaves none"),
});
export type FightWriter = z.infer<typeof writer>;

export const fightSchema = z.object({
  id: z.string(),
  type: z
    .enum(FIGHT_TYPES)
    .describe(
      "Writers undo each other, one keeps sending writes that change nothing, or a drifted field keeps changing",
    ),
  ...address.shape,
  sources: z.array(z.string()).describe("Those whose watch or gate saw it"),
  objectId: z.string().nullable(),
  reconciliationId: z.string().nullable().describe("The object's open reconciliation"),
  writers: z.array(writer),
  fields: z.array(
    z.object({
      path: z.string(),
      sides: z.array(
        z.object({
          writer,
          value: z.string().nullable().describe("What it last wrote, shortened, and masked in a Secret. Null: removed"),
        }),
      ),
    }),
  ),
  startedAt: timestamp,
  lastAt: timestamp,
  endedAt: timestamp.nullable(),
  endsAt: timestamp.nullable().describe("When it ends at the latest, unless it flares up again"),
  rate: z.object({
    from: timestamp,
    stepSeconds: z.int(),
    writes: z.array(z.int()).describe("How many in each step"),
  }),
  cure: z.object({
    kind: z.enum(["leave-field", "one-writer", "compare-properly"]),
    message: z.string(),
  }),
});
export type Fight = z.infer<typeof fightSchema>;

export const fightInFullSchema = fightSchema.extend({
  observed: z.string().nullable().describe("The live object as YAML, with Secret values masked"),
  problem: z.string().nullable().describe("Why it could not be read"),
  likely: z
    .object({ manager: z.string(), desired: z.string() })
    .nullable()
    .describe("For writes that change nothing: the writer's likely manager, and the fields it owns, less defaults"),
});
export type FightInFull = z.infer<typeof fightInFullSchema>;

export const fightQuerySchema = pageQuerySchema.extend({
  ...objectFilterSchema.omit({ verdict: true, q: true }).shape,
  state: z.enum(["on", "over"]).optional(),
});
export type FightQuery = z.infer<typeof fightQuerySchema>;
