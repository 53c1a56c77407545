import { z } from "zod";
import * as contract from "../../model/records";
import { byId, type Section } from "./operation";

const byStep = byId.extend({ step: z.string() });

/** A revision's steps. */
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
