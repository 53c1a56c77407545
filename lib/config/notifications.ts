import { z } from "zod";
import { secretSchema } from "../model/records";
import { textSchema } from "./server";

/** Refuses a list in which two items share a name. */
export function uniqueNames(noun: string): (items: { name: string }[], context: z.RefinementCtx) => void {
  return (items, context) => {
    for (const [index, { name }] of items.entries()) {
      if (items.findIndex((other) => other.name === name) < index)
        context.addIssue({ code: "custom", path: [index, "name"], message: `Another ${noun} has this name` });
    }
  };
}

export const NOTICE_EVENTS = [
  "revision",
  "drift",
  "held",
  "write-failed",
  "revision-failed",
  "hook-waiting",
  "source-failed",
  "cluster-changed",
] as const;

const common = {
  name: textSchema.describe("What logs call it"),
  events: z.array(z.enum(NOTICE_EVENTS)).optional().describe("All of them unless given"),
  clusters: z.array(z.string()).optional().describe("All of them unless given"),
  sources: z.array(z.string()).optional().describe("All of them unless given"),
};

const destinationSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("slack"),
    ...common,
    url: secretSchema.describe("The incoming webhook's address, which is a secret"),
  }),
  z.strictObject({
    type: z.literal("webhook"),
    ...common,
    url: z.union([z.url({ protocol: /^https?$/ }), secretSchema], {
      error: "Give an http or https URL, {env: VARIABLE} or {file: PATH}",
    }),
    secret: secretSchema.describe("Signs each request"),
  }),
]);
export type Destination = z.infer<typeof destinationSchema>;

export const notificationsSchema = z.array(destinationSchema).superRefine(uniqueNames("destination"));
