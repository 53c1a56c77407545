import { z } from "zod";
import { address, pageQuerySchema, timestamp, verdict } from "./common";

export const ENTRY_TYPES = [
  ...(["opened", "approved", "rejected", "reopened", "commented"] as const),
  ...(["drifted", "drift-ended", "still-rejected"] as const),
  ...(["step-skipped", "step-retried", "recorded"] as const),
  ...(["overridden", "auto-approved", "approval-lapsed"] as const),
  ...(["applied", "failed", "superseded", "resolved", "withdrawn"] as const),
  ...([
    "pushed",
    "orphaned",
    "rules-changed",
    "rule-expired",
    "rule-ended",
    "source-changed",
    "source-deleted",
    "shared",
    "share-revoked",
  ] as const),
];
const type = z.enum(ENTRY_TYPES);
export type EntryType = z.infer<typeof type>;

export const historyEntrySchema = z.object({
  id: z.string(),
  type,
  at: timestamp,
  by: z.string().nullable().describe("For a write, who approved it. Null for what nobody decided"),
  comment: z.string().nullable().describe("Their words"),
  summary: z.string().describe("The frozen plan, or what else happened, in one line"),
  message: z
    .string()
    .nullable()
    .describe("Why a write failed, which rules or settings changed, or until when a link works"),
  source: z.string(),
  revisionId: z.string().nullable(),
  reconciliationId: z.string().nullable().describe("The one that holds the diff as it was"),
  verdict: verdict.nullable().describe("The frozen plan's"),
  object: address.extend({ id: z.string() }).nullable(),
});
export type HistoryEntry = z.infer<typeof historyEntrySchema>;

/** In a query string, `type` may be repeated. */
export const historyQuerySchema = pageQuerySchema.extend({
  source: z.string().optional(),
  object: z.string().optional().describe("An object's id"),
  reconciliation: z.string().optional().describe("A reconciliation's id"),
  type: z.array(type).optional(),
  q: z.string().max(253).optional().describe("Searches objects' kinds and names, people, comments and summaries"),
});
export type HistoryQuery = z.infer<typeof historyQuerySchema>;

/** What the audit log has and the history leaves out. */
export const ADMIN_TYPES = [
  ...(["signed-in", "sign-in-failed", "signed-out", "token-created", "token-revoked"] as const),
  ...(["token-enabled", "share-enabled", "person-removed"] as const),
  ...(["source-created", "policies-changed", "roles-changed", "trimmed", "restored"] as const),
  ...(["cluster-changed", "cluster-confirmed", "writer-marked", "fork-previewed"] as const),
];
const auditType = z.enum([...ENTRY_TYPES, ...ADMIN_TYPES]);
export type AuditType = z.infer<typeof auditType>;

export const auditEntrySchema = historyEntrySchema.extend({
  type: auditType,
  source: z.string().nullable(),
  person: z.string().nullable().describe("Who `by` is: the same for someone's sessions and all of their tokens"),
  via: z.string().nullable().describe("How they proved it: `oidc`, `admin-token` or `token NAME (ID)`"),
});
export type AuditEntry = z.infer<typeof auditEntrySchema>;

/** In a query string, `type` may be repeated. */
export const auditFilterSchema = z.object({
  who: z.string().max(500).optional().describe("A name or a `person`, exactly"),
  type: z.array(auditType).optional(),
  source: z.string().optional(),
  object: z.string().optional().describe("An object's id"),
  since: timestamp.optional().describe("From this time on"),
  until: timestamp.optional().describe("Before this time"),
  q: z.string().max(253).optional().describe("Searches objects' kinds and names, people, comments and summaries"),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const auditQuerySchema = pageQuerySchema.extend(auditFilterSchema.shape);
export type AuditQuery = z.infer<typeof auditQuerySchema>;

export const auditUsersSchema = z.object({ items: z.array(z.object({ person: z.string(), name: z.string() })) });
