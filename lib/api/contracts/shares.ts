import { z } from "zod";
import * as contract from "../../model/records";
import { PARTICIPANT } from "../../model/requirement";
import { byId, pageOf, type Section } from "./operation";

const byToken = z.object({ token: z.string() });

/** Share links. */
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
