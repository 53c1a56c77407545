import { z } from "zod";
import { timestamp } from "./common";
import { grantSchema } from "./identity";
import { validityShape } from "./people";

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
