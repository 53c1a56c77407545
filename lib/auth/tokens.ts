import { ApiError } from "../model/error";
import { ADMIN_PERSON, describeGrant, describeGrants, mayEverywhere, maySomewhere } from "../model/may";
import type { Identity, IssuedToken, NewToken, Page, PageQuery, Token } from "../model/records";
import { describeTime } from "../model/why-not";
import { commonGrants } from "../policy/grants";
import { recheckApprovals } from "../review/enforce";
import { revokeShares } from "../review/shares";
import { appendAudit } from "../store/audit";
import { nextId } from "../store/ids";
import type { Reader, Store } from "../store/store";
import { addToken, findToken, listTokens, resumeToken, revokeTokens, type StoredToken } from "../store/tokens";
import { hashOf, randomSecret } from "../store/vault";
import type { Auth } from "./auth";

/** Lets secret scanners, and people, tell what they have found. */
const PREFIX = "dgt_";

/** The token is given this once. Only its hash is stored. */
export async function createToken(store: Store, caller: Identity, request: NewToken): Promise<IssuedToken> {
  // Otherwise a token could outlive its own expiry or revocation.
  if (caller.via.type === "token") throw new ApiError("forbidden", "A token cannot make tokens. Sign in to make one.");
  const grants = commonGrants([request], caller.grants);
  if (!maySomewhere({ grants }, request.role))
    throw new ApiError("forbidden", `You cannot give what you do not hold: ${describeGrant(request)}.`);
  const { expiresInSeconds, pipeline, ...given } = request;
  if (pipeline && !mayEverywhere(caller, "admin"))
    throw new ApiError("forbidden", "A token that belongs to no person needs the admin role with no limit.");

  const now = Date.now();
  const made = {
    id: nextId(),
    ...given,
    person: pipeline ? ADMIN_PERSON : caller.person,
    createdBy: caller.name,
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + expiresInSeconds * 1000).toISOString(),
  };
  const secret = PREFIX + randomSecret();
  return store.transaction(async (transaction) => {
    await addToken(transaction, made, hashOf(secret), caller.person);
    const token = await getToken(transaction, caller, made.id);
    const message = `${describeGrants(grants)}, until ${describeTime(token.expiresAt)}${token.pipeline ? ", for no person" : ""}`;
    await appendAudit(transaction, { type: "token-created", by: caller, summary: summaryOf(token), message });
    return { ...token, grants, token: secret };
  });
}

export async function tokensOf(reader: Reader, auth: Auth, caller: Identity, query: PageQuery): Promise<Page<Token>> {
  const page = await listTokens(reader, managedBy(caller), query);
  return { ...page, items: await Promise.all(page.items.map((token) => withGrants(auth, token))) };
}

export async function withGrants(auth: Auth, token: StoredToken): Promise<Token> {
  return { ...token, grants: await auth.stillHeld(token.person, [token]) };
}

/** Whoever stole it may have used it, so its links and its unspent approvals end with it. */
export function revokeToken(store: Store, caller: Identity, id: string): Promise<void> {
  return store.transaction(async (transaction) => {
    const token = await getToken(transaction, caller, id);
    await revokeTokens(transaction, { id });
    await revokeShares(transaction, caller, { token_id: id });
    await recheckApprovals(transaction, token.person);
    await appendAudit(transaction, { type: "token-revoked", by: caller, summary: summaryOf(token) });
  });
}

/** Ends its suspension, if it has one. */
export function enableToken(store: Store, caller: Identity, id: string): Promise<StoredToken> {
  return store.transaction(async (transaction) => {
    const token = await getToken(transaction, caller, id);
    if (!token.suspended) return token;
    await resumeToken(transaction, id);
    await appendAudit(transaction, { type: "token-enabled", by: caller, summary: summaryOf(token) });
    return { ...token, suspended: false };
  });
}

async function getToken(reader: Reader, caller: Identity, id: string): Promise<StoredToken> {
  const token = (await findToken(reader, "id", id))?.token;
  const only = managedBy(caller);
  if (!token || (only.id ?? id) !== id || (only.person ?? token.person) !== token.person)
    throw new ApiError("not-found", "There is no such token.");
  return token;
}

/** An admin with no limit manages everyone's tokens, a person their own, and a token only itself. */
function managedBy(caller: Identity): Partial<Pick<Token, "id" | "person">> {
  if (mayEverywhere(caller, "admin")) return {};
  return caller.via.type === "token" ? { id: caller.via.id } : { person: caller.person };
}

function summaryOf({ id, name, createdBy }: StoredToken): string {
  return `The token ${name} (${id}) of ${createdBy}`;
}
