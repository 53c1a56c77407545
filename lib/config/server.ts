import { z } from "zod";

const ORIGIN = "Use an http or https URL with no path, such as https://driftgate.example.com";
const PORT = "Use a number from 0 to 65535";

/** An empty value is usually an unset shell variable. As a host it would mean every address. */
export const textSchema = z.string().regex(/\S/, "It must not be empty");

/** The settings that also have a flag and a variable, which are checked by the same schemas. */
export const serverSchema = z.strictObject({
  host: textSchema.describe("The address to listen on"),
  port: z.int(PORT).min(0, PORT).max(65535, PORT).describe("The port to listen on; 0 takes a free one"),
  dataDir: textSchema.describe("Where state is kept"),
  publicUrl: z
    .url({ protocol: /^https?$/, error: ORIGIN, abort: true })
    .refine((text) => new URL(text).href === `${new URL(text).origin}/`, { error: ORIGIN, abort: true })
    .transform((text) => new URL(text).origin)
    .describe("Where people reach Driftgate, if behind a proxy"),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).describe("The least severe level to log"),
});
