import { z } from "zod";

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
