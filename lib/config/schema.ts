import { z } from "zod";
import {
  credentialsSchema,
  discoverSchema,
  durationSchema,
  remotesSchema,
  rootsSchema,
  rulesSchema,
  sourceNameSchema,
  sourceSettingsWith,
} from "../model/records";
import { policiesSchema } from "../policy/schema";
import { accessSchema } from "./access";
import { notificationsSchema, uniqueNames } from "./notifications";
import { checkReferences } from "./references";
import { serverSchema, textSchema } from "./server";

const DAYS = "Use a whole number of days from 1 to 36500";

const clusterSettingsSchema = z
  .strictObject({
    name: textSchema.max(253).describe("What sources, roles and pages call the cluster"),
    kubeconfig: textSchema.optional().describe("The kubeconfig file. Without it, KUBECONFIG or ~/.kube/config"),
    context: textSchema.optional().describe("The context. Without it, the current one of `kubeconfig`"),
    inCluster: z.boolean().optional().describe("Use the pod's service account"),
  })
  .refine(
    ({ kubeconfig, context, inCluster = false }) => inCluster === ((kubeconfig ?? context) === undefined),
    "Give either `inCluster: true`, or one or both of `kubeconfig` and `context`",
  );

const clustersSchema = z.array(clusterSettingsSchema).superRefine(uniqueNames("cluster"));

const fightsSchema = z.strictObject({
  quietFor: durationSchema.default("15m").describe("A fight is over once nobody has kept it up for this long"),
});

const retentionSchema = z.strictObject({
  days: z.int(DAYS).min(1, DAYS).max(36500, DAYS).describe("How long what is closed, and the audit log, are kept"),
});

/** driftgate.yaml. It holds no secret: it names the variables and files that do. */
const keysSchema = serverSchema.partial().extend({
  ...accessSchema.shape,
  clusters: clustersSchema.default([]).describe("The clusters to serve, unless flags name others"),
  sources: z
    .array(sourceSettingsWith({ name: sourceNameSchema }))
    .superRefine(uniqueNames("source"))
    .default([])
    .describe("A source that is taken out of this list is deleted, which leaves the cluster alone"),
  discover: z
    .union([z.boolean(), discoverSchema], { error: "Give true, or `namespaces`, `exclude` and `mode`" })
    .default(false)
    .describe("Keep a source for each release or application that is found in a cluster"),
  roots: rootsSchema.default([]),
  remotes: remotesSchema.default([]),
  credentials: credentialsSchema.default({}),
  retention: retentionSchema.optional().describe("Without it, everything is kept"),
  fights: fightsSchema.prefault({}).describe("How fights between writers are told from changes"),
  notifications: notificationsSchema.default([]).describe("Where to tell people that something needs them"),
  policies: policiesSchema.default([]).describe("Who must approve what, and when. With none, one approval is enough"),
  rules: rulesSchema
    .default([])
    .describe(
      "Rules for discovered sources, and for every source in this file but gates. They come before the source's own",
    ),
});
export type Config = z.infer<typeof keysSchema>;

export const configSchema = keysSchema.superRefine(checkReferences);

/** For a server that was started without a file. */
export const NO_CONFIG: Config = configSchema.parse({});

export interface GateListenerSettings extends Pick<
  Config,
  "gatePort" | "gateHost" | "gateUrl" | "gateService" | "gateCertDir"
> {
  /** The gates' paths come from it. Without it, one is made and kept in the store. */
  gateSecret?: string;
}

/** What `serve` and `demo` share. */
export interface ServerSettings extends GateListenerSettings {
  host: string;
  /** 0 takes any free port. */
  port: number;
  dataDir: string;
  publicUrl?: string;
  /** Without it, the data folder's token is used. */
  adminToken?: string;
  /** Encrypts Secret values at rest. Without it, the data folder's key is used. */
  secretKey?: string;
  logLevel: string;
  /** Turns discovery on, with the file's settings for it if there are any. */
  discover?: boolean;
  config: Config;
}

/** In the draft that editors' YAML support reads. */
export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema.meta({ title: "driftgate.yaml" }), {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
}
