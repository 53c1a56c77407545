import { z } from "zod";

const ORIGIN = "Use an http or https URL with no path, such as https://driftgate.example.com";
const GATE_ORIGIN = "Use an https URL with no path, such as https://driftgate.example.com:8443";
const PORT = "Use a number from 0 to 65535";

/** An empty value is usually an unset shell variable. As a host it would mean every address. */
export const textSchema = z.string().regex(/\S/, "It must not be empty");

const portSchema = z.int(PORT).min(0, PORT).max(65535, PORT);

const originSchema = (protocol: RegExp, error: string): z.ZodType<string, string> =>
  z
    .url({ protocol, error, abort: true })
    .refine((text) => new URL(text).href === `${new URL(text).origin}/`, { error, abort: true })
    .transform((text) => new URL(text).origin);

/** The settings that also have a flag and a variable, which are checked by the same schemas. */
export const serverSchema = z.strictObject({
  host: textSchema.describe("The address to listen on"),
  port: portSchema.describe("The port to listen on; 0 takes a free one"),
  dataDir: textSchema.describe("Where state is kept"),
  publicUrl: originSchema(/^https?$/, ORIGIN).describe("Where people reach Driftgate, if behind a proxy"),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).describe("The least severe level to log"),
  gatePort: portSchema.describe("The port of the gate's HTTPS listener, which is off without it"),
  gateHost: textSchema.describe("The address that the gate listens on"),
  gateUrl: originSchema(/^https$/, GATE_ORIGIN).describe("Where API servers reach the gate"),
  gateService: z
    .string()
    .regex(/^[a-z0-9-]{1,63}\/[a-z0-9-]{1,63}(:[1-9]\d{0,4})?$/, "Use NAMESPACE/NAME or NAMESPACE/NAME:PORT")
    .describe("The Service by which Driftgate's own cluster reaches the gate, as NAMESPACE/NAME[:PORT]"),
  gateCertDir: textSchema.describe(
    "The folder of the gate's tls.crt, tls.key and ca.crt. Without it, they are generated",
  ),
});
