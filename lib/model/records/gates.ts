import { z } from "zod";
import { kindsSchema, namespacesSchema } from "./reach";

/** A cluster cannot be repaired while writes to this namespace are held. */
export const NEVER_GATED = "kube-system";

const none = z.never("A gate holds no manifests, so it has no such setting").optional();

export const gateShape = {
  type: z.literal("gate"),
  mode: z
    .enum(["observe", "hold"])
    .describe("`observe` admits and records every write. `hold` refuses a write until it is approved"),
  namespaces: namespacesSchema.refine((names) => !names.includes(NEVER_GATED), `${NEVER_GATED} is never gated`),
  kinds: kindsSchema,
  requesters: z
    .array(z.string().min(1).max(300))
    .min(1)
    .max(200)
    .optional()
    .describe("Globs of user or group names. Anyone else's writes pass. Everyone unless given"),
  failurePolicy: z
    .enum(["Ignore", "Fail"])
    .describe("While Driftgate does not answer, `Ignore` admits writes unreviewed, and `Fail` refuses them"),
  ...{ namespace: none, adopt: none, prune: none, confine: none, serviceAccount: none, stepTimeoutSeconds: none },
};

export const gateManifestQuerySchema = z.object({
  by: z
    .enum(["url", "service"])
    .optional()
    .describe("How the API server reaches the gate. By the server's `gateUrl` if it has one, else by `gateService`"),
  injectCaFrom: z
    .string()
    .regex(/^[a-z0-9-]+\/[a-z0-9.-]+$/, "Use NAMESPACE/NAME")
    .optional()
    .describe("A cert-manager Certificate, whose authority cert-manager then keeps in the configuration"),
});
export type GateManifestQuery = z.infer<typeof gateManifestQuerySchema>;

export const gateManifestSchema = z.looseObject({}).describe("A ValidatingWebhookConfiguration");
export type GateManifest = z.infer<typeof gateManifestSchema>;

export const gateStatusSchema = z.object({
  state: z.enum(["current", "outdated", "missing", "unknown"]),
  message: z.string(),
});
export type GateStatus = z.infer<typeof gateStatusSchema>;
