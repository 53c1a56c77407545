import { z } from "zod";
import { timestamp } from "./common";

/** A person's tokens and links stop working this long after their last sign-in, until their next. */
export const LAPSE_DAYS = 30;

/** What can stop a token or a link before it expires. */
export const validityShape = {
  lapsesAt: timestamp
    .nullable()
    .describe("When it stops working, unless its maker signs in again. Null if it belongs to no person"),
  suspended: z.boolean().describe("It came back with a restore, and does not work until an admin enables it"),
};

export const knownPersonSchema = z.object({
  person: z.string(),
  name: z.string(),
  groups: z.array(z.string()).describe("As of their last sign-in"),
  signedInAt: timestamp.describe("Their last sign-in, or else the upgrade from 0.1.0, which recorded none"),
  lapsesAt: timestamp.describe("When their tokens and links stop working, unless they sign in again"),
});
export type KnownPerson = z.infer<typeof knownPersonSchema>;

export const removalRequestSchema = z.strictObject({
  person: z
    .string()
    .regex(/^\P{C}{1,3000}$/u, "Give a `person` from GET /people")
    .describe("From GET /people, or `admin` for all that was made with the admin token"),
});

export const removalSchema = z
  .object({ sessions: z.int(), tokens: z.int(), links: z.int(), approvals: z.int() })
  .describe("How many of each were ended");
export type Removal = z.infer<typeof removalSchema>;
