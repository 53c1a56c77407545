import type { Download } from "../api/facade";
import type { REVIEW } from "../api/contracts/review";
import { printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import { mayEverywhere } from "../model/may";
import type {
  BatchRequest,
  BatchResult,
  DecisionKind,
  ProblemDocument,
  Reconciliation,
  ReconciliationFormat,
  Revision,
  RevisionFormat,
} from "../model/records";
import { PARTICIPANT, requireRole, whyForbidden, type Requirement } from "../model/requirement";
import { EXPORT_FILES, exportOf } from "../report/export";
import { revisionMarkdown } from "../report/export-markdown";
import { addComment, decide, decideBatch } from "../review/decide";
import { getFullObject, getLiveReconciliation, getRevision, withHealth } from "../review/read";
import { maskRevision, maskUnplanned } from "../review/shares";
import { objectFacets, reconciliationFacets } from "../store/facets";
import { listObjects } from "../store/objects";
import { findReconciliations, getReconciliationRow, listReconciliations } from "../store/reconciliations";
import { listRevisions } from "../store/revisions";
import type { Reader } from "../store/store";
import type { Handler, Handlers, Services, Viewer } from "./handler";

export const reviewHandlers: Handlers<typeof REVIEW> = {
  listRevisions: { run: ({ seen, query }) => listRevisions(seen, query) },
  getRevision: { run: ({ seen, params }) => getRevision(seen, params.id) },
  exportRevision: {
    run: async ({ seen, params, query, origin }) =>
      revisionFile(seen, await getRevision(seen, params.id), query.format, origin),
  },

  countObjects: { run: ({ seen, query }) => objectFacets(seen, query) },
  listObjects: {
    async run({ seen, query }) {
      const page = await listObjects(seen, query);
      const health = await seen.healthOf(page.items);
      return { ...page, items: page.items.map((row) => ({ health: health.get(row.id) ?? null, ...row })) };
    },
  },
  getObject: {
    async run({ engines, seen, params: { id } }) {
      const object = await getFullObject(seen, id, (row) => engines.planInFull(row));
      return { ...object, health: (await seen.healthOf([object])).get(id) ?? null };
    },
  },

  countReconciliations: { run: ({ seen, query }) => reconciliationFacets(seen, query) },
  listReconciliations: {
    async run({ seen, query }) {
      const page = await listReconciliations(seen, query);
      return { ...page, items: await withHealth(seen, page.items) };
    },
  },
  getReconciliation: { run: ({ seen, params }) => getLiveReconciliation(seen, params.id) },
  exportReconciliation: {
    run: async ({ seen, params, query, origin }) =>
      reconciliationFile(await getLiveReconciliation(seen, params.id), query.format, origin),
  },
  comment: {
    check: (context) => requireRoleForReconciliation(context, PARTICIPANT, context.params.id),
    async run({ store, caller, seen, params, body }) {
      await addComment(store, caller, params.id, body.comment);
      return getLiveReconciliation(seen, params.id);
    },
  },

  approve: deciding("approve"),
  reject: deciding("reject"),
  reopen: deciding("reopen"),
  approveBatch: { run: (context) => decideWithinReach(context, "approve", context.body) },
  rejectBatch: { run: (context) => decideWithinReach(context, "reject", context.body) },
};

export async function requireRoleForReconciliation(
  { caller, seen }: Viewer,
  role: Requirement,
  id: string,
): Promise<void> {
  requireRole(caller, role, (await getReconciliationRow(seen, id)).object);
}

/** The three decisions take and give the same. */
function deciding(decision: DecisionKind): Handler<"POST /reconciliations/{id}/approve"> {
  return {
    check: (context) => requireRoleForReconciliation(context, "approver", context.params.id),
    run: ({ store, caller, params, body }) => decide(store, caller, params.id, decision, body),
  };
}

/** A batch may go ahead in part, so each item is checked here. Those that are refused are answered in their places. */
async function decideWithinReach(
  { store, caller, seen }: Services & Viewer,
  decision: "approve" | "reject",
  request: BatchRequest,
): Promise<BatchResult> {
  if (mayEverywhere(caller, "approver")) return decideBatch(store, caller, decision, request);
  const rows = await findReconciliations(
    seen,
    request.items.map(({ id }) => id),
  );
  const reasons = new Map(rows.map(({ id, object }) => [id, whyForbidden(caller, "approver", object)]));
  const missing = new ApiError("not-found", "There is no such reconciliation.").problem;
  const problemOf = (reason?: string | null): ProblemDocument =>
    reason ? new ApiError("forbidden", reason).problem : missing;

  const allowed = request.items.filter(({ id }) => reasons.get(id) === null);
  const decided = await decideBatch(store, caller, decision, { ...request, items: allowed });
  const outcomes = decided.items.values();
  return {
    items: request.items.map(
      ({ id }) =>
        (reasons.get(id) === null ? outcomes.next().value : undefined) ?? { id, problem: problemOf(reasons.get(id)) },
    ),
  };
}

function reconciliationFile(reconciliation: Reconciliation, format: ReconciliationFormat, origin: string): Download {
  const { id, object } = reconciliation;
  const exported = exportOf(reconciliation, format, `${origin}/reconciliations/${id}`);
  if (exported.kind === "refused") throw new ApiError("not-exportable", exported.reason);
  const { ending, type } = EXPORT_FILES[format];
  return { name: `${object.kind.toLowerCase()}-${object.name}.${ending}`, type, text: exported.text };
}

async function revisionFile(
  reader: Reader,
  revision: Revision,
  format: RevisionFormat,
  origin: string,
): Promise<Download> {
  const { id, source } = revision;
  const { type } = EXPORT_FILES[format];
  if (format === "json") return { name: `${source}-${id}.json`, type, text: `${printJson(revision, 2)}\n` };
  const masked = { ...(await maskRevision(reader, revision)), unplanned: await maskUnplanned(reader, revision) };
  return { name: `${source}-${id}.md`, type, text: revisionMarkdown(masked, `${origin}/revisions/${id}`) };
}
