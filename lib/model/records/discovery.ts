import { z } from "zod";
import { EVIDENCE } from "../../manifest/evidence";

export const DEPLOYERS = ["helm", "flux", "argocd", "kubectl", "other"] as const;
export type Deployer = (typeof DEPLOYERS)[number];

const deployer = z.enum(DEPLOYERS);

/** Stands in a deployer's place for every source that was not discovered. */
export const OWN_SOURCES = "own";
export const deployerOrOwn = z
  .enum([...DEPLOYERS, OWN_SOURCES])
  .describe("`own` is any source that was not discovered");
export type DeployerOrOwn = z.infer<typeof deployerOrOwn>;

/** What a deployer treats as one thing. */
const unitSchema = z.strictObject({
  kind: z.enum(["release", "application", "kustomization", "manager"]),
  name: z.string().describe("For `manager`, the field manager whose objects in one namespace these are"),
  namespace: z.string().optional(),
});
export type Unit = z.infer<typeof unitSchema>;

const recordHead = z.strictObject({ revision: z.int(), status: z.string() });

const releaseStateSchema = z.strictObject({
  kind: z.enum(["Secret", "ConfigMap"]).describe("What Helm keeps its records in"),
  current: recordHead.describe("The record that its objects are compared with"),
  latest: recordHead.describe("The newest record. It differs from `current` after a failure, and during an upgrade"),
  isStalled: z.literal(true).optional().describe("`latest` is pending, and Helm seems to have been killed"),
  stamp: z.string().describe("Stands for the records from which the source's revision was made"),
});
export type ReleaseState = z.infer<typeof releaseStateSchema>;

export const discoveredShape = {
  type: z.literal("discovered").describe("Only Driftgate makes these, from what it finds in a cluster"),
  deployer,
  evidence: z.enum(EVIDENCE).describe("What its verdicts rest on. Where its objects differ in that, the weakest"),
  unit: unitSchema,
  records: releaseStateSchema.optional().describe("For a Helm release"),
  warnings: z.array(z.string()).default([]).describe("What limits its verdicts, such as a release that has failed"),
};

const namespaceGlobs = z
  .array(z.string().regex(/^[a-z0-9*?-]{1,63}$/, "Give a namespace, or a glob such as team-*"))
  .max(200);

export const discoverSchema = z.strictObject({
  namespaces: namespaceGlobs.min(1).optional().describe("Without it, all of them, and cluster-scoped objects too"),
  exclude: namespaceGlobs.optional().describe("Namespaces to leave out"),
  mode: z.enum(["apply", "observe"]).default("apply").describe("`observe` reports drift, and never writes"),
});
export type DiscoverSettings = z.infer<typeof discoverSchema>;

export const discoveredOriginSchema = z.object({
  type: z.literal("discovered"),
  deployer,
  action: z.enum(["apply", "install", "upgrade", "rollback", "uninstall", "remove"]),
  release: z.object({ revision: z.int(), status: z.string(), chart: z.string() }).optional(),
});
export type DiscoveredOrigin = z.infer<typeof discoveredOriginSchema>;
