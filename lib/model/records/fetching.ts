import { z } from "zod";
import { discoveredOriginSchema } from "./discovery";

export const RENDERERS = ["plain", "kustomize", "helm", "flux", "argocd"] as const;
export type Renderer = (typeof RENDERERS)[number];

const argument = z
  .string()
  .min(1)
  .max(1000)
  .regex(/^(?!-)/, "This may not start with a hyphen")
  .regex(/^[^\x00-\x1f\x7f]*$/, "This may not hold control characters");
const relativePath = argument.regex(/^(?!\/)/, "Give a relative path");

/** `git@host:path` as the `ssh://` address that it stands for. Undefined for a local path. */
export function remoteOf(address: string): URL | undefined {
  const full = address.includes("://") ? address : address.replace(/^([^/:]+):\/?/, "ssh://$1/");
  return URL.canParse(full) ? new URL(full) : undefined;
}

const HOLDS_SECRET =
  "The address may hold no user, password, token or query. Declare a credential in driftgate.yaml, and name it";

/** No message quotes the address, which may hold a password. */
function whyNotFetchable(address: string): string | null {
  // Before the address is understood, since a mistyped one would pass for a path, and be shown.
  if (/:[^/]*@/.test(address)) return HOLDS_SECRET;
  if (!/^[^/]*:/.test(address)) return null;
  const url = remoteOf(address);
  if (!url || address.includes("::/") || /^\w+::/.test(address) || !/^(https?|ssh|file):$/.test(url.protocol))
    return "Use an https://, http://, ssh://, git@host:path or file:// address";
  if (url.password || (url.username && url.protocol !== "ssh:") || /[?#]/.test(address)) return HOLDS_SECRET;
  // A server may resolve these otherwise than we do, which would lead out of a credential's prefix.
  if (/[\\;\s]|%(2e|2f|5c|25)|[/:]\.\.?(\/|$)/i.test(address))
    return "Write the address without dot segments or escapes";
  return url.hostname.startsWith("-") || url.username.startsWith("-") ? "A host may not start with a hyphen" : null;
}

const repository = argument.superRefine((address, context) => {
  const message = whyNotFetchable(address);
  if (message !== null) context.addIssue({ code: "custom", message });
});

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
    .describe('These win over the files. They are read back as "<masked>", which may be sent again to keep a value'),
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
  ...rendering,
};

export const rootsSchema = z
  .array(z.string().min(1))
  .describe("The folders in which sources that are added through the API or a page may read");

export const secretSchema = z.union(
  [
    z.strictObject({ env: z.string().min(1).describe("The variable that holds it") }),
    z.strictObject({ file: z.string().min(1).describe("The file that holds it") }),
  ],
  { error: "Give {env: VARIABLE} or {file: PATH}, not the secret itself" },
);
export type SecretPlace = z.infer<typeof secretSchema>;

const url = repository
  .refine((address) => remoteOf(address) !== undefined, "Give an address, such as https://git.example.com/team")
  .describe("It serves only repositories at or under this address");

export const credentialsSchema = z
  .record(
    z.string(),
    z.discriminatedUnion("type", [
      z.strictObject({ type: z.literal("token"), url, username: z.string().optional(), token: secretSchema }),
      z.strictObject({ type: z.literal("ssh"), url, key: secretSchema, knownHosts: secretSchema }),
      z.strictObject({ type: z.literal("webhook"), url, secret: secretSchema }),
    ]),
  )
  .describe("What git sources may name as their `credential` or `webhook`");
export type GitCredentials = z.infer<typeof credentialsSchema>;

export const commitSchema = z.object({ hash: z.string(), author: z.string(), subject: z.string() });
export type Commit = z.infer<typeof commitSchema>;
export type StatedCommit = Commit & { email?: string };

export const MAX_COMMIT_TEXT = 300;
const stated = z.string().max(MAX_COMMIT_TEXT).default("");
export const pushQuerySchema = z.object({
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, "Give a commit's hash")
    .optional()
    .describe("What the manifests were made from"),
  author: stated,
  email: stated.describe("The author's. It makes them a submitter"),
  subject: stated,
});

export const revisionOriginSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("rollback"), to: z.string().describe("The revision whose manifests it has") }),
  z.object({ type: z.literal("push"), commit: commitSchema.optional().describe("As the submitter stated it") }),
  z.object({ type: z.literal("directory"), renderer: z.enum(RENDERERS) }),
  z.object({ type: z.literal("git"), renderer: z.enum(RENDERERS), commit: commitSchema }),
  discoveredOriginSchema,
]);
export type RevisionOrigin = z.infer<typeof revisionOriginSchema>;

/** A call of a source's webhook. */
export interface Delivery {
  body: Uint8Array;
  /** `X-Hub-Signature-256`, as GitHub, Gitea and Forgejo send it, or Bitbucket's `X-Hub-Signature`. */
  signature: string | null;
  /** `X-Gitlab-Token`, which is the secret itself. */
  token: string | null;
}
