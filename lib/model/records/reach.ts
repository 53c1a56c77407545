import { z } from "zod";

const namespace = z
  .string()
  .regex(/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/, "Use up to 63 lower-case letters, digits and hyphens");

const kind = z
  .string()
  .regex(/^[A-Z][A-Za-z0-9-]*(\.[a-z0-9.-]+)?$/, "Give a kind with its group, such as ConfigMap or Deployment.apps");

export const namespacesSchema = z.array(namespace).min(1).max(200);
export const kindsSchema = z.array(kind).min(1).max(200);

const confineSchema = z.strictObject({
  namespaces: namespacesSchema.optional().describe("With this, it may hold no cluster-scoped object"),
  kinds: kindsSchema.optional(),
});
export type Confinement = z.infer<typeof confineSchema>;

const serviceAccountSchema = z.strictObject({
  namespace,
  name: z.string().regex(/^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/, "Use lower-case letters, digits, dots and hyphens"),
});
export type ServiceAccount = z.infer<typeof serviceAccountSchema>;

/** The settings that limit what a source can touch. */
export const reachShape = {
  confine: confineSchema
    .optional()
    .describe(
      "Objects outside this are invalid, and are never read or written. Without it, a role limited to sources reaches only `namespace` and what the source holds",
    ),
  serviceAccount: serviceAccountSchema.optional().describe("Its reads, dry runs and writes impersonate this account"),
};
