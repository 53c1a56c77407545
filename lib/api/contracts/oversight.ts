import * as contract from "../../model/records";
import { byId, pageOf, type Section } from "./operation";

/** Fights, history, the audit log and policies. */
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
