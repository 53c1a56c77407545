import { z } from "zod";

const DAYS = "Use a whole number of days from 1 to 36500";

export const retentionSchema = z.strictObject({
  days: z.int(DAYS).min(1, DAYS).max(36500, DAYS).describe("How long what is closed, and the audit log, are kept"),
});
