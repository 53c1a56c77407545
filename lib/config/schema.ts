import { z } from "zod";
import { rulesSchema } from "../api/contract";
import { accessSchema } from "../auth/settings";
import { clustersSchema } from "./clusters";
import { serverSchema } from "./server";

/** driftgate.yaml. It holds no secret: it names the variables and files that do. */
export const configSchema = serverSchema.partial().extend({
  ...accessSchema.shape,
  clusters: clustersSchema.default([]).describe("The clusters to serve, unless flags name others"),
  rules: rulesSchema.default([]).describe("Rules for every source in this file. They come before the source's own"),
});
export type Config = z.infer<typeof configSchema>;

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
