import { z } from "zod";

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
