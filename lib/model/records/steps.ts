import { z } from "zod";
import { healthSchema } from "../../kinds/health";
import { HOOK_PHASES, OPERATIONS_OF_RELEASE } from "../../kinds/hooks";
import { address, remark, timestamp } from "./common";

/** As long as a Deployment waits for progress, unless it is told otherwise. */
export const DEFAULT_STEP_SECONDS = 600;

export const OUTCOMES = ["waiting", "running", "healthy", "failed", "rejected", "replaced"] as const;
export const outcomeSchema = z
  .enum(OUTCOMES)
  .describe("`waiting` is for a person, a freeze or Helm. `replaced`: a later revision came before this one had ended");
export type RevisionOutcome = z.infer<typeof outcomeSchema>;

export const operationSchema = z.enum(OPERATIONS_OF_RELEASE);
export const hookPhaseSchema = z.enum(HOOK_PHASES);

export const stepSchema = z.object({
  id: z.string().describe("For a hook, its object's id"),
  kind: z
    .enum(["check", "hook", "write", "health", "cleanup", "record"])
    .describe("`check` is there only while the release may not be written. `cleanup` deletes hooks that succeeded"),
  title: z.string().describe("Fixed words and numbers, such as `Run the pre-upgrade hook`"),
  state: z.enum(["upcoming", "waiting", "running", "done", "failed", "rejected", "skipped"]),
  object: address
    .omit({ cluster: true })
    .extend({ id: z.string() })
    .nullable()
    .describe("The hook, or else the object that `message` is about"),
  message: z.string().nullable().describe("What it waits for, why it failed, or why it was skipped"),
  reconciliationIds: z.array(z.string()),
  startedAt: timestamp.nullable(),
  endedAt: timestamp.nullable(),
  deadline: timestamp.nullable().describe("When a wait for health, or a step that is held up, fails"),
  actions: z.array(z.enum(["retry", "skip"])).describe("What an approver can do about it now"),
});
export type Step = z.infer<typeof stepSchema>;

export const skipSchema = z.strictObject({ reason: remark });

/** Taken as the hook failed, since its objects may be deleted straight afterwards. */
export const hookReportSchema = z.object({
  name: z.string().describe("Of the live object, which differs from the manifest's if that has a `generateName`"),
  at: timestamp,
  conditions: healthSchema.shape.conditions,
  events: z.array(
    z.object({ object: z.string(), type: z.string(), reason: z.string(), message: z.string(), at: z.string() }),
  ),
  logs: z.array(z.object({ pod: z.string(), container: z.string(), lines: z.array(z.string()) })),
  problems: z.array(z.string()).describe("What could not be read, and why"),
});
export type HookReport = z.infer<typeof hookReportSchema>;
