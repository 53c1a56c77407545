import { z } from "zod";
import { MIB, MAX_BYTES } from "../manifest/limits/limits";
import * as contract from "../model/records";
import { PARTICIPANT, type Requirement } from "../model/requirement";

/**
 * The contract of one call under /api/v1. Routing, validation, the OpenAPI document and the types of the client and
 * the facade all come from it. To add a call, give it a row here and a handler in the file that its section names.
 */
export interface Operation {
  /** Its name in the facade, in lib/operations and in the OpenAPI document. */
  id: string;
  summary: string;
  /** What the caller must hold somewhere. Its handler's `check` says where. `anyone` needs no credentials. */
  role: Requirement | "anyone";
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** `bytes` are passed on as they came, whatever their content type. */
  body?: z.ZodType | "bytes";
  mayLackBody?: true;
  /** 1 MiB unless given. */
  maxBodyBytes?: number;
  /** `events` is a stream of `change` events, and `file` a download. Without a response, the answer is a 204. */
  response?: z.ZodType | "events" | "file";
}

type Section = Record<`${"GET" | "POST" | "PUT" | "DELETE"} /${string}`, Operation>;

function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<contract.Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

const byName = z.object({ name: contract.sourceNameSchema });
const byId = z.object({ id: z.string() });
const byStep = byId.extend({ step: z.string() });
const byToken = z.object({ token: z.string() });
const decision = { params: byId, body: contract.decisionSchema, response: contract.reconciliationSchema };
const batch = { body: contract.batchSchema, maxBodyBytes: 32 * MIB, response: contract.batchResultSchema };

/** Sessions, tokens and people: lib/operations/access.ts. */
export const ACCESS = {
  "POST /session": {
    id: "signIn",
    role: "anyone",
    summary: "Trade the admin token for a session cookie",
    body: contract.signInSchema,
    maxBodyBytes: 16 * 1024,
    response: contract.sessionSchema,
  },
  "DELETE /session": { id: "signOut", role: "viewer", summary: "End the cookie's session and its event streams" },
  "GET /me": {
    id: "getMe",
    role: "viewer",
    summary: "Say who the caller is, and which roles they hold",
    response: contract.identitySchema,
  },
  "GET /tokens": {
    id: "listTokens",
    role: "viewer",
    summary: "List the caller's tokens, or everyone's for an admin with no limit",
    query: contract.pageQuerySchema,
    response: pageOf(contract.tokenSchema),
  },
  "POST /tokens": {
    id: "createToken",
    role: "viewer",
    summary: "Make a token with some of the caller's rights. A token cannot do this",
    body: contract.newTokenSchema,
    response: contract.issuedTokenSchema,
  },
  "DELETE /tokens/{id}": {
    id: "revokeToken",
    role: "viewer",
    summary: "Revoke a token, with its event streams, its links and its unspent approvals",
    params: byId,
  },
  "POST /tokens/{id}/enable": {
    id: "enableToken",
    role: "admin",
    summary: "Let a token that a restore suspended work again. The role must have no limit",
    params: byId,
    response: contract.tokenSchema,
  },
  "GET /people": {
    id: "listPeople",
    role: "admin",
    summary: "List the people who have signed in. The role must have no limit",
    query: contract.pageQuerySchema,
    response: pageOf(contract.knownPersonSchema),
  },
  "POST /people/remove": {
    id: "removePerson",
    role: "admin",
    summary: "End someone's sessions, tokens, links and unspent approvals. The role must have no limit",
    body: contract.removalRequestSchema,
    response: contract.removalSchema,
  },
} as const satisfies Section;

/** The server and its clusters as a whole: lib/operations/status.ts. */
export const STATUS = {
  "GET /overview": {
    id: "getOverview",
    role: "viewer",
    summary: "Count objects by verdict and open reconciliations by state, and name unreachable clusters",
    response: contract.overviewSchema,
  },
  "GET /summary": {
    id: "getSummary",
    role: "viewer",
    summary: "Sum up what is in sync, what has drifted and what awaits review, as the Overview page does",
    query: contract.summaryQuerySchema,
    response: contract.summarySchema,
  },
  "POST /clusters/{name}/confirm": {
    id: "confirmCluster",
    role: "admin",
    summary: "Accept that a cluster's name now stands for another cluster, and let writes go on",
    params: z.object({ name: z.string() }),
  },
  "GET /events": {
    id: "watchChanges",
    role: "viewer",
    summary: "Hear what to fetch again, as it changes",
    response: "events",
  },
  "GET /metrics": {
    id: "getMetrics",
    role: "viewer",
    summary: "Get Prometheus metrics, as at /metrics. The role must have no limit",
    response: "file",
  },
  "GET /openapi.json": { id: "getOpenApi", role: "viewer", summary: "Get this document", response: z.looseObject({}) },
} as const satisfies Section;

/** Sources, their manifests and their previews: lib/operations/sources.ts. */
export const SOURCES = {
  "GET /sources": {
    id: "listSources",
    role: "viewer",
    summary: "List sources",
    query: contract.sourceQuerySchema,
    response: pageOf(contract.sourceSchema),
  },
  "GET /sources/{name}": {
    id: "getSource",
    role: "viewer",
    summary: "Get a source",
    params: byName,
    response: contract.sourceSchema,
  },
  "PUT /sources/{name}": {
    id: "putSource",
    role: "admin",
    summary: "Create a source, or replace its settings and plan its objects again",
    params: byName,
    query: contract.putSourceQuerySchema,
    body: contract.sourceSettingsSchema,
    response: contract.sourceSchema,
  },
  "DELETE /sources/{name}": {
    id: "deleteSource",
    role: "admin",
    summary: "Delete a source, withdraw its open reconciliations and revoke its links, leaving the cluster alone",
    params: byName,
  },
  "PUT /sources/{name}/manifests": {
    id: "pushManifests",
    role: "submitter",
    summary: "Replace a source's whole desired state, and wait until every object is planned",
    params: byName,
    query: contract.pushQuerySchema,
    body: "bytes",
    maxBodyBytes: MAX_BYTES,
    response: contract.pushResultSchema,
  },
  "POST /sources/{name}/previews": {
    id: "createPreview",
    role: PARTICIPANT,
    summary: "Plan manifests as a push would, or the merge of a ref, for a page that cannot be approved",
    params: byName,
    query: contract.previewQuerySchema,
    mayLackBody: true,
    body: "bytes",
    maxBodyBytes: MAX_BYTES,
    response: contract.sourcePreviewSchema.extend({ url: z.string() }),
  },
  "GET /previews/{id}": {
    id: "getPreview",
    role: "viewer",
    summary: "Get a preview that has not expired",
    params: byId,
    response: contract.sourcePreviewSchema,
  },
  "POST /sources/{name}/settings/preview": {
    id: "previewSettings",
    role: "admin",
    summary: "Load and plan what a git, chart or directory source would hold with these settings, and store nothing",
    params: byName,
    body: contract.sourceSettingsSchema,
    response: contract.settingsPreviewSchema,
  },
  "GET /sources/{name}/settings/progress": {
    id: "getSettingsProgress",
    role: "admin",
    summary: "Say what a preview of settings has fetched so far. It needs the admin role with no limit",
    params: byName,
    query: contract.progressQuerySchema,
    response: contract.progressSchema,
  },
  "POST /sources/{name}/webhook": {
    id: "deliverWebhook",
    role: "anyone",
    summary: "Make the sources of a git source's repository look for new commits. It needs that source's signature",
    params: byName,
    body: "bytes",
    maxBodyBytes: 5 * MIB,
  },
  "POST /sources/{name}/refresh": {
    id: "refreshSource",
    role: PARTICIPANT,
    summary: "Load a source and read its objects afresh, and wait until their plans are current",
    params: byName,
    response: contract.sourceSchema,
  },
  "POST /sources/{name}/rollback": {
    id: "rollBackSource",
    role: PARTICIPANT,
    summary: "Make a revision of an earlier one's manifests, and wait until every object is planned",
    params: byName,
    body: contract.rollbackSchema,
    response: contract.pushResultSchema,
  },
  "GET /sources/{name}/gate-manifest": {
    id: "getGateManifest",
    role: "admin",
    summary: "Get the webhook configuration of a gate source. It holds the gate's secret path",
    params: byName,
    query: contract.gateManifestQuerySchema,
    response: contract.gateManifestSchema,
  },
  "GET /sources/{name}/gate-status": {
    id: "getGateStatus",
    role: "viewer",
    summary: "Say whether a gate's cluster has the webhook configuration that its settings ask for",
    params: byName,
    response: contract.gateStatusSchema,
  },
} as const satisfies Section;

/** A source's rules: lib/operations/rules.ts. */
export const RULES = {
  "GET /sources/{name}/rules": {
    id: "getRules",
    role: "viewer",
    summary: "Get all of a source's rules, to edit them",
    params: byName,
    response: contract.sourceRulesSchema,
  },
  "PUT /sources/{name}/rules": {
    id: "editRules",
    role: "admin",
    summary: "Replace a source's rules, unless they have changed since `version`, and plan again",
    params: byName,
    body: contract.rulesEditSchema,
    response: contract.sourceRulesSchema,
  },
  "POST /sources/{name}/rules": {
    id: "addRule",
    role: "approver",
    summary: "Add a rule in the caller's name, and plan again",
    params: byName,
    body: contract.newRuleSchema,
    response: contract.sourceRulesSchema,
  },
  "POST /sources/{name}/rules/preview": {
    id: "previewRule",
    role: "approver",
    summary: "Make the rule that would keep a field as it is, and list all that it would silence",
    params: byName,
    body: contract.keepSchema,
    response: contract.rulePreviewSchema,
  },
} as const satisfies Section;

/** Revisions, objects, reconciliations and decisions: lib/operations/review.ts. */
export const REVIEW = {
  "GET /revisions": {
    id: "listRevisions",
    role: "viewer",
    summary: "List revisions, newest first",
    query: contract.revisionQuerySchema,
    response: pageOf(contract.revisionRowSchema),
  },
  "GET /revisions/{id}": {
    id: "getRevision",
    role: "viewer",
    summary: "Get a revision, with its identical changes grouped",
    params: byId,
    response: contract.revisionSchema,
  },
  "GET /revisions/{id}/export": {
    id: "exportRevision",
    role: "viewer",
    summary: "Download a revision's summary",
    params: byId,
    query: contract.revisionExportSchema,
    response: "file",
  },

  "GET /objects/facets": {
    id: "countObjects",
    role: "viewer",
    summary: "Count objects by the values of each filter",
    query: contract.objectListFilterSchema,
    response: contract.objectFacetsSchema,
  },
  "GET /objects": {
    id: "listObjects",
    role: "viewer",
    summary: "List objects",
    query: contract.objectQuerySchema,
    response: pageOf(contract.listedObjectSchema),
  },
  "GET /objects/{id}": {
    id: "getObject",
    role: "viewer",
    summary: "Get an object with its current plan",
    params: byId,
    response: contract.objectSchema,
  },

  "GET /reconciliations/facets": {
    id: "countReconciliations",
    role: "viewer",
    summary: "Count reconciliations by the values of each filter",
    query: contract.reconciliationFilterSchema,
    response: contract.reconciliationFacetsSchema,
  },
  "GET /reconciliations": {
    id: "listReconciliations",
    role: "viewer",
    summary: "List reconciliations",
    query: contract.reconciliationQuerySchema,
    response: pageOf(contract.reconciliationRowSchema),
  },
  "GET /reconciliations/{id}": {
    id: "getReconciliation",
    role: "viewer",
    summary: "Get a reconciliation with its frozen plan and its decisions",
    params: byId,
    response: contract.reconciliationSchema,
  },
  "GET /reconciliations/{id}/export": {
    id: "exportReconciliation",
    role: "viewer",
    summary: "Download a frozen plan",
    params: byId,
    query: contract.reconciliationExportSchema,
    response: "file",
  },
  "POST /reconciliations/{id}/comments": {
    id: "comment",
    role: PARTICIPANT,
    summary: "Comment on a reconciliation, whatever its state",
    params: byId,
    body: contract.commentSchema,
    response: contract.reconciliationSchema,
  },
  "POST /reconciliations/{id}/approve": {
    id: "approve",
    role: "approver",
    summary: "Approve the plan with this digest. A recreate or delete needs `confirm`, the object's name",
    ...decision,
  },
  "POST /reconciliations/{id}/reject": {
    id: "reject",
    role: "approver",
    summary: "Reject the plan with this digest",
    ...decision,
  },
  "POST /reconciliations/{id}/reopen": {
    id: "reopen",
    role: "approver",
    summary: "Make a rejected plan pending again",
    ...decision,
  },
  "POST /reconciliations/approve": {
    id: "approveBatch",
    role: "approver",
    summary: "Approve several plans, to be written in dependency order, with an outcome for each",
    ...batch,
  },
  "POST /reconciliations/reject": {
    id: "rejectBatch",
    role: "approver",
    summary: "Reject several plans, with an outcome for each",
    ...batch,
  },
} as const satisfies Section;

/** A revision's steps: lib/operations/steps.ts. */
export const STEPS = {
  "POST /revisions/{id}/steps/{step}/retry": {
    id: "retryStep",
    role: "approver",
    summary: "Try a failed step again. For a hook or a write, this approves it again",
    params: byStep,
    response: contract.revisionSchema,
  },
  "POST /revisions/{id}/steps/{step}/skip": {
    id: "skipStep",
    role: "approver",
    summary: "Go on without a hook or a wait, and say why",
    params: byStep,
    body: contract.skipSchema,
    response: contract.revisionSchema,
  },
  "GET /reconciliations/{id}/report": {
    id: "getHookReport",
    role: "approver",
    summary: "Get a failed hook's conditions, events and last log lines",
    params: byId,
    response: contract.hookReportSchema,
  },
} as const satisfies Section;

/** Fights, history, the audit log and policies: lib/operations/oversight.ts. */
export const OVERSIGHT = {
  "GET /fights": {
    id: "listFights",
    role: "viewer",
    summary: "List the fights that are on, and then those that ended lately",
    query: contract.fightQuerySchema,
    response: pageOf(contract.fightSchema),
  },
  "GET /fights/{id}": {
    id: "getFight",
    role: "viewer",
    summary: "Get a fight with its live object, ready for POST /compare",
    params: byId,
    response: contract.fightInFullSchema,
  },
  "GET /drifts": {
    id: "listDrifts",
    role: "viewer",
    summary: "List drift field by field: when it was first seen, who wrote it, and when and how it ended",
    query: contract.driftQuerySchema,
    response: pageOf(contract.driftSchema),
  },
  "GET /history": {
    id: "listHistory",
    role: "viewer",
    summary: "List what has happened, newest first",
    query: contract.historyQuerySchema,
    response: pageOf(contract.historyEntrySchema),
  },
  "GET /audit": {
    id: "listAudit",
    role: "admin",
    summary: "List the audit log, newest first. It needs the admin role with no limit",
    query: contract.auditQuerySchema,
    response: pageOf(contract.auditEntrySchema),
  },
  "GET /audit/users": {
    id: "listAuditUsers",
    role: "admin",
    summary: "List everyone who has an entry in the audit log. It needs the admin role with no limit",
    response: contract.auditUsersSchema,
  },
  "GET /audit/export": {
    id: "exportAudit",
    role: "admin",
    summary: "Download the audit log as JSON Lines, oldest first. It needs the admin role with no limit",
    query: contract.auditFilterSchema,
    response: "file",
  },
  "GET /policies": {
    id: "listPolicies",
    role: "viewer",
    summary: "List the approval policies that may bear on what you can see",
    response: contract.policyListSchema,
  },
} as const satisfies Section;

/** Field managers that no table knows: lib/operations/writers.ts. */
export const WRITERS = {
  "GET /writers": {
    id: "listWriters",
    role: "viewer",
    summary: "List the unknown field managers that have added to a settled object, and those that are marked",
    query: contract.writerQuerySchema,
    response: contract.writerListSchema,
  },
  "PUT /writers/{manager}": {
    id: "markWriter",
    role: "admin",
    summary: "Mark a field manager as expected, or as a person. It needs the admin role with no limit",
    params: z.object({ manager: contract.managerSchema }),
    body: contract.writerMarkSchema,
    response: contract.writerSchema,
  },
} as const satisfies Section;

/** Pasted objects: lib/operations/compare.ts. */
export const COMPARE = {
  "POST /compare": {
    id: "compare",
    role: "viewer",
    summary: "Plan pasted objects without a cluster. Nothing is stored or logged",
    body: contract.compareSchema,
    maxBodyBytes: contract.MAX_COMPARED_BYTES,
    response: contract.compareResultSchema,
  },
} as const satisfies Section;

/** Share links: lib/operations/shares.ts. */
export const SHARES = {
  "POST /shares": {
    id: "createShare",
    role: PARTICIPANT,
    summary: "Make a read-only link that needs no sign-in",
    body: contract.newShareSchema,
    response: contract.shareLinkSchema,
  },
  "GET /shares": {
    id: "listShares",
    role: "viewer",
    summary: "List the links that still work, newest first",
    query: contract.shareQuerySchema,
    response: pageOf(contract.shareSchema),
  },
  "DELETE /shares/{id}": { id: "revokeShare", role: PARTICIPANT, summary: "Revoke a link", params: byId },
  "POST /shares/{id}/enable": {
    id: "enableShare",
    role: "admin",
    summary: "Let a link that a restore suspended work again. The role must have no limit",
    params: byId,
    response: contract.shareSchema,
  },
  "GET /shared/{token}": {
    id: "getShared",
    role: "anyone",
    summary: "Get what a link shows",
    params: byToken,
    response: contract.sharedSchema,
  },
  "GET /shared/{token}/reconciliations/{id}": {
    id: "getSharedMember",
    role: "anyone",
    summary: "Get one frozen plan of a shared revision",
    params: byToken.extend(byId.shape),
    response: contract.sharedReconciliationSchema,
  },
} as const satisfies Section;

/** lib/operations/pull-requests.ts. */
export const PULL_REQUESTS = {
  "GET /sources/{name}/pull-requests": {
    id: "listPullRequests",
    role: "viewer",
    summary: "List the open pull requests that a source follows, and say what has failed",
    params: byName,
    response: contract.pullRequestsSchema,
  },
  "POST /sources/{name}/pull-requests/{number}/preview": {
    id: "previewFork",
    role: "approver",
    summary: "Have a fork's pull request previewed, at this commit only",
    params: byName.extend({ number: z.string().regex(/^[1-9]\d{0,8}$/, "Give the pull request's number") }),
    body: contract.forkPreviewSchema,
  },
} as const satisfies Section;

export const OPERATIONS = {
  ...ACCESS,
  ...STATUS,
  ...SOURCES,
  ...PULL_REQUESTS,
  ...RULES,
  ...REVIEW,
  ...STEPS,
  ...OVERSIGHT,
  ...WRITERS,
  ...COMPARE,
  ...SHARES,
};

export type Route = keyof typeof OPERATIONS;

export const ROUTES = Object.keys(OPERATIONS) as Route[];

type Part = "params" | "query" | "body" | "response";

/** One part of an operation, once its schema has checked it. */
export type Parsed<R extends Route, P extends Part> =
  (typeof OPERATIONS)[R] extends Record<P, infer Schema>
    ? Schema extends "bytes"
      ? Uint8Array
      : Schema extends z.ZodType
        ? z.output<Schema>
        : never
    : undefined;

/** What a caller sends. */
export type Input<R extends Route> = ((typeof OPERATIONS)[R] extends { params: z.ZodType }
  ? { params: Parsed<R, "params"> }
  : unknown) &
  ((typeof OPERATIONS)[R] extends { query: z.ZodType } ? { query?: Partial<Parsed<R, "query">> } : unknown) &
  ((typeof OPERATIONS)[R] extends { body: infer Body }
    ? { body: Body extends z.ZodType ? z.input<Body> : string }
    : unknown);
