import { z } from "zod";
import { timestamp } from "./common";

export const ROLES = ["viewer", "submitter", "approver", "admin"] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

const names = z
  .array(z.string().regex(/^[^\s*\0]{1,253}$/, "Give an exact name. To allow all, leave the list out"))
  .min(1, "Name at least one. To allow all, leave the list out")
  .max(200);

/** A role, and where it holds. A list that is left out sets no limit. */
export const grantSchema = z.strictObject({
  role: roleSchema,
  clusters: names.optional(),
  namespaces: names.optional().describe("With this limit, cluster-scoped objects are out of reach"),
  sources: names.optional(),
});
export type Grant = z.infer<typeof grantSchema>;

export const identitySchema = z.object({
  person: z.string().describe("The same for someone's sessions and all of their tokens, and for nobody else's"),
  name: z.string().describe("For display. Two people may share one"),
  email: z.string().nullable().describe("Null unless the provider has verified it"),
  groups: z.array(z.string()),
  grants: z.array(grantSchema),
  via: z
    .discriminatedUnion("type", [
      z.object({ type: z.literal("admin-token") }),
      z.object({ type: z.literal("oidc") }),
      z.object({ type: z.literal("token"), id: z.string(), name: z.string() }),
    ])
    .describe("How they proved who they are"),
});
export type Identity = z.infer<typeof identitySchema>;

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

export const signInSchema = z.strictObject({ token: z.string() });
export const sessionSchema = z.object({ expiresAt: timestamp });

const DAY = 24 * 60 * 60;

export const newTokenSchema = grantSchema.extend({
  name: z
    .string()
    .trim()
    .regex(/^\P{C}{1,63}$/u, "Use 1 to 63 printable characters"),
  expiresInSeconds: z
    .int()
    .min(1)
    .max(365 * DAY)
    .default(30 * DAY),
  pipeline: z.boolean().optional().describe("Makes a token that belongs to no person. It takes an admin with no limit"),
});
export type NewToken = z.infer<typeof newTokenSchema>;

export const tokenSchema = grantSchema.extend({
  id: z.string(),
  name: z.string(),
  person: z.string().describe("Whom it acts for. It never has a right that they do not have now"),
  grants: z
    .array(grantSchema)
    .describe("The rights that it has: as much of what it was given as that person holds now"),
  pipeline: z.boolean().describe("It belongs to no person, so it does not lapse, and outlasts its maker's role"),
  createdBy: z.string(),
  createdAt: timestamp,
  expiresAt: timestamp,
  ...validityShape,
  lastUsedAt: timestamp.nullable().describe("To within a minute"),
});
export type Token = z.infer<typeof tokenSchema>;

export const issuedTokenSchema = tokenSchema.extend({ token: z.string().describe("Given only this once") });
export type IssuedToken = z.infer<typeof issuedTokenSchema>;
