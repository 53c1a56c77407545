import { z } from "zod";
import { grantSchema, secretSchema } from "../model/records";
import { textSchema } from "./server";

const oidcSchema = z.strictObject({
  issuer: z
    .url({ protocol: /^https$/, error: "Give an https URL", abort: true })
    // openid-client does not check the issuer of a document whose own address it is given.
    .refine(
      (url) => !/\/\.well-known\/|[?#@]/.test(url),
      "Give the issuer itself, with no /.well-known/, user or query",
    ),
  clientId: textSchema,
  clientSecret: secretSchema.optional().describe("Leave it out for a public client"),
  clientAuthentication: z
    .enum(["client_secret_basic", "client_secret_post"])
    .default("client_secret_basic")
    .describe("How the secret is sent. It must be the way that the client was registered with"),
  label: textSchema.default("single sign-on").describe('The sign-in button says "Sign in with" and this'),
  scopes: z
    .array(textSchema)
    .default(["email", "profile"])
    .describe("Asked for beside `openid`. Some providers need `groups`"),
  groupsClaim: textSchema.default("groups"),
  sessionHours: z.number().positive().max(168).default(12).describe("Groups are read again only at a sign-in"),
});
export type OidcSettings = z.infer<typeof oidcSchema>;

const bindingSchema = grantSchema
  .extend({
    users: z
      .array(z.string().regex(/^\S+@\S+$/, "Give an email address, or use `subjects`"))
      .default([])
      .describe("Email addresses. Only one that the provider has verified counts"),
    subjects: z.array(textSchema).default([]).describe("The provider's `sub` claims"),
    groups: z.array(textSchema).default([]),
  })
  .refine(
    ({ users, subjects, groups }) => [users, subjects, groups].flat().length > 0,
    "Name users, subjects or groups",
  );

/** Keys of driftgate.yaml. */
export const accessSchema = z.strictObject({
  oidc: oidcSchema.optional().describe("The OpenID Connect provider that people sign in with"),
  roles: z.array(bindingSchema).default([]).describe("Who holds which role, and where"),
  trustedProxies: z
    .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], { error: "Give an IP address or a CIDR range" }))
    .default([])
    .describe("The proxies whose X-Forwarded-For is believed"),
});
export type AccessSettings = z.infer<typeof accessSchema>;
