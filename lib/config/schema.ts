import { z } from "zod";
import { credentialsSchema, rootsSchema, sourceNameSchema, sourceSettingsWith, rulesSchema } from "../api/contract";
import { accessSchema } from "../auth/settings";
import { policiesSchema } from "../policy/schema";
import { clustersSchema } from "./clusters";
import { fightsSchema } from "./fights";
import { uniqueNames } from "./names";
import { notificationsSchema } from "./notifications";
import { checkReferences } from "./references";
import { retentionSchema } from "./retention";
import { serverSchema } from "./server";

/** driftgate.yaml. It holds no secret: it names the variables and files that do. */
const keysSchema = serverSchema.partial().extend({
  ...accessSchema.shape,
  clusters: clustersSchema.default([]).describe("The clusters to serve, unless flags name others"),
  sources: z
    .array(sourceSettingsWith({ name: sourceNameSchema }))
    .superRefine(uniqueNames("source"))
    .default([])
    .describe("A source that is taken out of this list is deleted, which leaves the cluster alone"),
  roots: rootsSchema.default([]),
  credentials: credentialsSchema.default({}),
  retention: retentionSchema.optional().describe("Without it, everything is kept"),
  fights: fightsSchema.prefault({}).describe("How fights between writers are told from changes"),
  notifications: notificationsSchema.default([]).describe("Where to tell people that something needs them"),
  policies: policiesSchema.default([]).describe("Who must approve what, and when. With none, one approval is enough"),
  rules: rulesSchema
    .default([])
    .describe("Rules for every source in this file but gates. They come before the source's own"),
});
export type Config = z.infer<typeof keysSchema>;

export const configSchema = keysSchema.superRefine(checkReferences);

/** For a server that was started without a file. */
export const NO_CONFIG: Config = configSchema.parse({});

/** In the draft that editors' YAML support reads. */
export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema.meta({ title: "driftgate.yaml" }), {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
}
