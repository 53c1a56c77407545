import { z } from "zod";
import { argument, chartRepository, relativePath, repository } from "./addresses";
import { pullRequestSettingsSchema } from "./pull-requests";

export const RENDERERS = ["plain", "kustomize", "helm", "flux", "argocd"] as const;
export type Renderer = (typeof RENDERERS)[number];

const helmSchema = z.strictObject({
  releaseName: z
    .string()
    .regex(/^[a-z0-9]([a-z0-9.-]{0,51}[a-z0-9])?$/, "Use up to 53 lower-case letters, digits, dots and hyphens")
    .optional()
    .describe("The source's name unless given"),
  valuesFiles: z.array(relativePath).max(50).optional().describe("From the chart's folder. Later files win"),
  values: z
    .record(z.string(), z.unknown())
    .optional()
    .describe(
      'These win over the files. One that you may not read comes back as "<masked>", which may be sent again to keep it',
    ),
});
export type HelmSettings = z.infer<typeof helmSchema>;

const excluded = z
  .string()
  .max(200)
  .regex(/[^./]/, "Give a file, a folder or a glob")
  .regex(/^(?!!)[^{[]*$/, "The only wildcards are *, ** and ?");

const rendering = {
  renderer: z
    .enum(RENDERERS)
    .optional()
    .describe(
      "Unless given: helm for a Chart.yaml, kustomize for a kustomization.yaml. flux and argocd add what those would deploy",
    ),
  helm: helmSchema.optional(),
  exclude: z
    .array(excluded)
    .max(100)
    .optional()
    .describe("Globs of files and folders that are not plain manifests, such as package.json or tests/**"),
  intervalSeconds: z.int().min(5).max(86_400).default(60).describe("How often to look for changes"),
};

export const directoryShape = {
  type: z.literal("directory"),
  path: argument.describe("A folder on the server, which is watched"),
  ...rendering,
};

export const gitShape = {
  type: z.literal("git"),
  url: repository.describe("The repository, with no credentials in it"),
  ref: argument
    .regex(/^(?!\+)(?!.*\.\.)[^\s~^:?*[\\]+$/, "Give the name of a branch or tag, or a full commit hash")
    .optional()
    .describe("A branch, a tag or a full commit hash. The default branch unless given"),
  path: relativePath
    .regex(/^(?!(.*\/)?\.\.(\/|$))/, "The path may not leave the repository")
    .default(".")
    .describe("The folder to render"),
  credential: z.string().optional().describe("The name of a token or SSH credential in driftgate.yaml"),
  webhook: z.string().optional().describe("The name of a webhook credential in driftgate.yaml"),
  pullRequests: pullRequestSettingsSchema.optional().describe("Comment on the pull requests for its branch"),
  ...rendering,
};

export const chartShape = {
  type: z.literal("chart"),
  url: chartRepository.describe("A chart repository, or `oci://` and the path above the chart's name"),
  chart: z
    .string()
    .regex(/^\w[\w./-]{0,249}$/, "Give the chart's name")
    .describe("The chart's name"),
  version: argument.max(200).optional().describe("Exact, or a range such as 1.x. The newest release unless given"),
  credential: z.string().optional().describe("The name of a token credential in driftgate.yaml"),
  helm: rendering.helm,
  intervalSeconds: rendering.intervalSeconds,
};
