import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { ApiError } from "../api/error";
import type { Credentials, Identity } from "../api/facade";
import { addSession, findSession, removeSession } from "../store/sessions";
import type { Reader } from "../store/store";

export const ADMIN: Identity = {
  person: "admin",
  name: "admin",
  groups: [],
  grants: [{ role: "admin" }],
  via: { type: "admin-token" },
};

const SESSION_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;
const RECHECK_MS = 15_000;

/** Tells who is calling, from the admin token or from a session that was traded for it. */
export class Auth {
  private readonly rechecks = new Set<() => Promise<void>>();

  constructor(
    private readonly store: Reader,
    private readonly adminToken: string,
  ) {}

  /** A token decides alone: a wrong one is not rescued by a cookie. */
  async identify({ token, session }: Credentials): Promise<Identity | null> {
    if (token !== undefined) return this.isAdminToken(token) ? ADMIN : null;
    if (session === undefined) return null;
    return (await findSession(this.store, this.hashOf(session), new Date())) ? ADMIN : null;
  }

  async signIn(token: string): Promise<{ session: string; expiresAt: Date }> {
    const identity = await this.identify({ token });
    if (!identity) throw new ApiError("unauthenticated", "That token is not valid.");
    const session = randomBytes(32).toString("base64url");
    const createdAt = new Date();
    const expiresAt = new Date(createdAt.getTime() + SESSION_LIFETIME_MS);
    await addSession(this.store, { idHash: this.hashOf(session), name: identity.name, createdAt, expiresAt });
    return { session, expiresAt };
  }

  async signOut(session: string): Promise<void> {
    await removeSession(this.store, this.hashOf(session));
    await Promise.all([...this.rechecks].map((recheck) => recheck()));
  }

  /** For a long connection: aborts with `connection`, or as soon as the credentials cannot be shown to be good. */
  whileValid(credentials: Credentials, connection: AbortSignal): AbortSignal {
    const valid = new AbortController();
    const recheck = async (): Promise<void> => {
      if (!(await this.identify(credentials).catch(() => null))) end();
    };
    const timer = setInterval(() => void recheck(), RECHECK_MS).unref();
    const end = (): void => {
      clearInterval(timer);
      this.rechecks.delete(recheck);
      valid.abort();
    };
    this.rechecks.add(recheck);
    if (connection.aborted) end();
    else connection.addEventListener("abort", end);
    return valid.signal;
  }

  /** Digests are compared, so that the time taken tells nothing of the token, its length included. */
  private isAdminToken(token: string): boolean {
    return timingSafeEqual(sha256(token), sha256(this.adminToken));
  }

  /** Keyed by the token, so that changing the token ends every session. */
  private hashOf(session: string): string {
    return createHmac("sha256", this.adminToken).update(session).digest("hex");
  }
}

function sha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
