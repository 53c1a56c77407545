import { z } from "zod";
import { timestamp } from "./common";
import { ENTRY_TYPES, historyEntrySchema } from "./history";
import { pageQuerySchema } from "./paging";

/** What the audit log has and the history leaves out. */
export const ADMIN_TYPES = [
  ...(["signed-in", "sign-in-failed", "signed-out", "token-created", "token-revoked"] as const),
  ...(["token-enabled", "share-enabled", "person-removed"] as const),
  ...(["source-created", "policies-changed", "roles-changed", "trimmed", "restored"] as const),
  ...(["cluster-changed", "cluster-confirmed"] as const),
];
const type = z.enum([...ENTRY_TYPES, ...ADMIN_TYPES]);
export type AuditType = z.infer<typeof type>;

export const auditEntrySchema = historyEntrySchema.extend({
  type,
  source: z.string().nullable(),
  person: z.string().nullable().describe("Who `by` is: the same for someone's sessions and all of their tokens"),
  via: z.string().nullable().describe("How they proved it: `oidc`, `admin-token` or `token NAME (ID)`"),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** In a query string, `type` may be repeated. */
export const auditFilterSchema = z.object({
  who: z.string().max(500).optional().describe("A name or a `person`, exactly"),
  type: z.array(type).optional(),
  source: z.string().optional(),
  object: z.string().optional().describe("An object's id"),
  since: timestamp.optional().describe("From this time on"),
  until: timestamp.optional().describe("Before this time"),
  q: z.string().max(253).optional().describe("Searches objects' kinds and names, people, comments and summaries"),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const auditQuerySchema = pageQuerySchema.extend(auditFilterSchema.shape);
export type AuditQuery = z.infer<typeof auditQuerySchema>;
