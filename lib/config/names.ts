import type { z } from "zod";

/** Refuses a list in which two items share a name. */
export function uniqueNames(noun: string): (items: { name: string }[], context: z.RefinementCtx) => void {
  return (items, context) => {
    for (const [index, { name }] of items.entries()) {
      if (items.findIndex((other) => other.name === name) < index)
        context.addIssue({ code: "custom", path: [index, "name"], message: `Another ${noun} has this name` });
    }
  };
}
