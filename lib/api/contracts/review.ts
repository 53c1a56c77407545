import { MIB } from "../../manifest/limits/limits";
import * as contract from "../../model/records";
import { PARTICIPANT } from "../../model/requirement";
import { byId, pageOf, type Section } from "./operation";

const decision = { params: byId, body: contract.decisionSchema, response: contract.reconciliationSchema };
const batch = { body: contract.batchSchema, maxBodyBytes: 32 * MIB, response: contract.batchResultSchema };

/** Revisions, objects, reconciliations and decisions. */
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
