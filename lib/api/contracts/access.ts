import * as contract from "../../model/records";
import { byId, pageOf, type Section } from "./operation";

/** Sessions, tokens and people. */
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
