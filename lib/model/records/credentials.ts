import { z } from "zod";
import { prefix, remoteOf } from "./addresses";

export const rootsSchema = z
  .array(z.string().min(1))
  .describe("The folders in which sources that are added through the API or a page may read");

export const remotesSchema = z
  .array(
    prefix.refine(
      (address) => address.startsWith("/") || remoteOf(address) !== undefined,
      "Give the start of an address, such as https://charts.example.com/",
    ),
  )
  .describe("Prefixes of the addresses from which a repository's charts, bases and submodules may be fetched");

export const secretSchema = z.union(
  [
    z.strictObject({ env: z.string().min(1).describe("The variable that holds it") }),
    z.strictObject({ file: z.string().min(1).describe("The file that holds it") }),
  ],
  { error: "Give {env: VARIABLE} or {file: PATH}, not the secret itself" },
);
export type SecretPlace = z.infer<typeof secretSchema>;

const url = prefix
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
  .describe("What sources may name as their `credential` or `webhook`, and what serves `remotes`");
export type DeclaredCredentials = z.infer<typeof credentialsSchema>;
