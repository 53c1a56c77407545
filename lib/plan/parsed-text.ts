import { z } from "zod";

/** A short text, read by a function that throws a SyntaxError at what it does not take. */
export function parsedText<Value>(parse: (text: string) => Value): z.ZodType<Value, string> {
  return z
    .string()
    .max(1024)
    .transform((text, context) => {
      try {
        return parse(text);
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        context.addIssue({ code: "custom", message: error.message });
        return z.NEVER;
      }
    });
}

/** The same check, which leaves the text as it is. */
export function checkedText(parse: (text: string) => unknown): z.ZodString {
  const parsed = parsedText(parse);
  return z.string().superRefine((text, context) => {
    for (const { message } of parsed.safeParse(text).error?.issues ?? []) context.addIssue({ code: "custom", message });
  });
}
