import { z } from "zod";
import { parsePattern } from "../../manifest/field-path";
import { IMPACT_KINDS } from "../../plan/types";
import { checkedText } from "../../rules/rule";
import { timestamp } from "./common";

const UNITS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function millisecondsOf(duration: string): number {
  return Number(duration.slice(0, -1)) * UNITS[duration.slice(-1) as keyof typeof UNITS];
}

export const durationSchema = z.string().regex(/^[1-9]\d{0,4}[smhd]$/, "Give a duration such as 90s, 30m, 4h or 2d");
const instant = z.iso.datetime({
  offset: true,
  error: "Give a time with its offset, such as 2030-12-24T18:00:00+01:00",
});
const name = z.string().trim().min(1).max(253);
const someOf = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item).min(1, "Name at least one, or leave the list out").max(200).optional();

const matchSchema = z.strictObject({
  clusters: someOf(name),
  namespaces: someOf(name),
  sources: someOf(name),
  kinds: someOf(name).describe("`Deployment`, or `Deployment.apps` for one API group"),
  verdicts: someOf(z.enum(["create", "update", "recreate", "delete"])),
  impacts: someOf(z.enum(IMPACT_KINDS)),
  paths: someOf(checkedText(parsePattern)).describe("Fields that would be written, as in rules"),
});

const reason = z.string().max(200).optional();
const recurringFreezeSchema = z.strictObject({
  cron: z.string().describe("When it starts, in five fields"),
  duration: durationSchema,
  timeZone: z.string().describe("Such as Europe/Berlin or UTC"),
  reason,
});
const singleFreezeSchema = z
  .strictObject({ from: instant, until: instant, reason })
  .refine(({ from, until }) => !(Date.parse(until) <= Date.parse(from)), {
    path: ["until"],
    error: "It must be after `from`",
  });

export const policySchema = z.strictObject({
  name: z.string().regex(/^[\w][\w.-]{0,62}$/, "Use up to 63 letters, digits, dots, dashes and underscores"),
  description: z.string().max(500).optional(),
  match: matchSchema.default({}).describe("Every list must have an item that fits. In names, `*` is any text"),
  approvals: z.int().min(1).max(20).optional().describe("How many people must approve"),
  from: someOf(name).describe("Only members of these groups count"),
  including: someOf(name).describe("Someone from each of these groups must be among them"),
  notBySubmitter: z.boolean().optional().describe("Whoever submitted the manifest may not approve it"),
  expiresAfter: durationSchema.optional().describe("How long an approval holds"),
  freeze: someOf(
    z.union([recurringFreezeSchema, singleFreezeSchema], {
      error: "Give cron, duration and timeZone, or else from and until",
    }),
  ).describe("When approved changes wait"),
  automatic: z.boolean().optional().describe("Approve with nobody asked, if no other policy wants people"),
  selfHeal: z.boolean().optional().describe("With `automatic`, also undo what was changed in the cluster"),
});
export type Policy = z.infer<typeof policySchema>;
export type FreezeWindow = NonNullable<Policy["freeze"]>[number];

const freezeSchema = z.object({ policy: z.string(), until: timestamp, reason: z.string().nullable() });
export type Freeze = z.infer<typeof freezeSchema>;

export const policyListSchema = z.object({
  items: z.array(policySchema.extend({ frozen: freezeSchema.nullable().describe("The freeze that is on now") })),
});
export type PolicyList = z.infer<typeof policyListSchema>;

const person = z.object({ person: z.string(), name: z.string() });

/** What the policies ask of one reconciliation, and how far it has come. */
export const approvalSchema = z.object({
  policies: z.array(z.string()).describe("Those that match"),
  needs: z.string().nullable().describe('Such as "1 of 2, needs someone from sre". Null once nothing more is needed'),
  approvers: z.array(person).describe("Those whose approvals hold"),
  openTo: z.array(z.string()).nullable().describe("If not null, only members of these groups can bring it further"),
  barred: z.array(person.extend({ email: z.string().nullable() })).describe("Its submitters, if they may not approve"),
  peopleOnly: z.boolean().describe("Whether the admin token, and tokens made with it, do not count"),
  expiresAt: timestamp.nullable().describe("When the first of its approvals expires"),
  frozen: freezeSchema.nullable(),
  overridden: z.boolean(),
  notAutomatic: z.string().nullable().describe("Why a change that a policy would approve is left to people"),
  takesAlong: z.string().optional().describe("Says so, if a policy matches only what would be deleted with the object"),
});
export type Approval = z.infer<typeof approvalSchema>;
