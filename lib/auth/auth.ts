import { createHmac } from "node:crypto";
import type { Credentials, NewSession } from "../api/credentials";
import type { AccessSettings } from "../config/access";
import { ApiError, isDatabaseFault } from "../model/error";
import { ADMIN_PERSON, LAPSE_DAYS } from "../model/may";
import type { Grant, Identity } from "../model/records";
import { stoppageOf } from "../model/why-not";
import { commonGrants, grantsFor } from "../policy/grants";
import { recheckApprovals } from "../review/enforce";
import { appendAudit } from "../store/audit";
import { addSession, findPerson, removeSession, savePerson, sessionHolder, type Person } from "../store/people";
import type { Store } from "../store/store";
import { findToken, noteTokenUse, whyEnded } from "../store/tokens";
import { hashOf, isSameSecret, randomSecret } from "../store/vault";
import { checkLimit, recordFailure } from "./failures";

export const ADMIN: Identity = {
  person: ADMIN_PERSON,
  name: "admin",
  email: null,
  groups: [],
  grants: [{ role: "admin" }],
  via: { type: "admin-token" },
};

/** An admin token that is shorter than this may be guessed. */
export const SAFE_TOKEN_LENGTH = 16;

const HOUR_MS = 60 * 60 * 1000;
const ADMIN_SESSION_HOURS = 7 * 24;
const USE_NOTED_EVERY_MS = 60_000;

const STOPPED = {
  suspended: "This token came back with a restore of the database, and is suspended until an admin enables it.",
  lapsed: `This token has lapsed, as its maker has not signed in for ${LAPSE_DAYS} days. It works again once they do.`,
  revoked: "This token has been revoked. Make a new one on the Tokens page.",
  expired: "This token has expired. Make a new one on the Tokens page.",
  roleless: "This token's maker no longer holds the role that it was made for.",
};

/** Tells who is calling. Grants are worked out from the bindings each time, and never stored. */
export class Auth {
  constructor(
    private readonly store: Store,
    private readonly adminToken: string,
    private readonly settings: Pick<AccessSettings, "oidc" | "roles">,
  ) {}

  /** A token decides alone: a wrong one is not rescued by a cookie. Throws for one that is stopped, to say why. */
  async identify(credentials: Credentials): Promise<Identity | null> {
    const { token, address } = credentials;
    if (token === undefined) return this.recognise(credentials);
    await this.#guardAdminToken(token, address);
    const identity = await this.recognise(credentials);
    if (identity) return identity;
    await recordFailure(this.store, { address, attempt: token, summary: "A token was refused" });
    const found = await findToken(this.store, "token_hash", hashOf(token));
    const stoppage = found ? (stoppageOf(found.token) ?? "roleless") : await whyEnded(this.store, hashOf(token));
    if (stoppage) throw new ApiError("unauthenticated", STOPPED[stoppage]);
    return null;
  }

  /** For credentials that `identify` has already accepted once, so a failure is no guess. */
  async recognise({ token, session }: Omit<Credentials, "address">): Promise<Identity | null> {
    if (token !== undefined) return this.#isAdminToken(token) ? ADMIN : this.#bearerOf(token);
    const person = session && (await sessionHolder(this.store, this.#hashesOf(session)));
    return person ? this.#identityOf(person) : null;
  }

  /** What is left of the grants with which someone made a token or a link. */
  async stillHeld(person: string, grants: Grant[]): Promise<Grant[]> {
    return commonGrants(grants, (await this.#identityOf(person))?.grants ?? []);
  }

  /** Only the admin token buys a session. One made from an API token would escape that token's limits. */
  async signIn(token: string, address: string): Promise<NewSession> {
    const identity = await this.identify({ token, address });
    if (!identity) throw new ApiError("unauthenticated", "That token is not valid.");
    if (identity !== ADMIN) throw new ApiError("unauthenticated", "An API token is for scripts, and cannot sign in.");
    return this.#startSession(ADMIN, ADMIN_SESSION_HOURS, address);
  }

  /** Null for someone with no role. What the provider said is kept even so, and ends their tokens and approvals. */
  async signInAs(person: Person, hours: number, address: string): Promise<NewSession | null> {
    await this.store.transaction(async (transaction) => {
      await savePerson(transaction, person);
      await recheckApprovals(transaction, person.person);
    });
    const identity = await this.#identityOf(person.person);
    return identity && this.#startSession(identity, hours, address);
  }

  async signOut(session: string): Promise<void> {
    const by = await this.recognise({ session });
    await this.store.transaction(async (transaction) => {
      await removeSession(transaction, this.#hashesOf(session));
      if (by) await appendAudit(transaction, { type: "signed-out", by, summary: "Signed out" });
    });
  }

  async #startSession(by: Identity, hours: number, address: string): Promise<NewSession> {
    const session = randomSecret();
    const [plain, keyed] = this.#hashesOf(session);
    const createdAt = new Date();
    const expiresAt = new Date(createdAt.getTime() + hours * HOUR_MS);
    await this.store.transaction(async (transaction) => {
      await addSession(transaction, { idHash: by === ADMIN ? keyed : plain, person: by.person, createdAt, expiresAt });
      await appendAudit(transaction, { type: "signed-in", by, summary: "Signed in", message: `From ${address}` });
    });
    return { session, expiresAt };
  }

  async #identityOf(id: string): Promise<Identity | null> {
    if (id === ADMIN.person) return ADMIN;
    const found = await findPerson(this.store, id);
    // Another provider's subjects and groups are other people's.
    if (!found || found.issuer !== this.settings.oidc?.issuer) return null;
    const { person, name, email, groups } = found;
    const grants = grantsFor(found, this.settings.roles);
    return grants.length > 0 ? { person, name, email, groups, grants, via: { type: "oidc" } } : null;
  }

  async #bearerOf(secret: string): Promise<Identity | null> {
    const found = await findToken(this.store, "token_hash", hashOf(secret));
    if (!found || stoppageOf(found.token) !== null) return null;
    const { token, isDelegated } = found;
    const maker = await this.#identityOf(token.person);
    const grants = maker ? commonGrants([token], maker.grants) : [];
    if (!maker || grants.length === 0) return null;
    const { id, name, lastUsedAt } = token;
    if (lastUsedAt === null || Date.now() - Date.parse(lastUsedAt) > USE_NOTED_EVERY_MS)
      await this.store
        .transaction((transaction) => noteTokenUse(transaction, id))
        .catch((error: unknown) => {
          // A token goes on reading while the disk is full.
          if (!isDatabaseFault(error)) throw error;
        });
    return { ...maker, ...(isDelegated && { name: `pipeline ${name}` }), grants, via: { type: "token", id, name } };
  }

  /**
   * Good credentials pass whatever has failed, or a stranger could lock everyone out. That is safe for what cannot be
   * guessed. A short admin token can be, so past the limit it gets the answer that a wrong one gets.
   */
  async #guardAdminToken(token: string, address: string): Promise<void> {
    if (this.adminToken.length < SAFE_TOKEN_LENGTH && this.#isAdminToken(token)) await checkLimit(this.store, address);
  }

  /** Digests are compared, so that the time taken tells nothing of the token, its length included. */
  #isAdminToken(token: string): boolean {
    return isSameSecret(token, this.adminToken);
  }

  /** The admin's sessions are stored under the second, so that changing the token ends them. */
  #hashesOf(session: string): [string, string] {
    return [hashOf(session), createHmac("sha256", this.adminToken).update(session).digest("hex")];
  }
}
