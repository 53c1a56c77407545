import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { ApiError } from "../api/error";
import type { Credentials, Identity } from "../api/facade";
import type { Sessions } from "../store/sessions";

export const ADMIN: Identity = { name: "admin" };

const SESSION_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** Tells who is calling, from the admin token or from a session that was traded for it. */
export class Auth {
  constructor(
    private readonly sessions: Sessions,
    private readonly adminToken: string,
  ) {}

  /** A token decides alone: a wrong one is not rescued by a cookie. */
  async identify({ token, session }: Credentials): Promise<Identity | null> {
    if (token !== undefined) return this.isAdminToken(token) ? ADMIN : null;
    if (session === undefined) return null;
    const name = await this.sessions.nameOf(this.hashOf(session), new Date());
    return name === undefined ? null : { name };
  }

  async signIn(token: string): Promise<{ session: string; expiresAt: Date }> {
    const identity = await this.identify({ token });
    if (!identity) throw new ApiError("unauthenticated", "That token is not valid.");
    const session = randomBytes(32).toString("base64url");
    const createdAt = new Date();
    const expiresAt = new Date(createdAt.getTime() + SESSION_LIFETIME_MS);
    await this.sessions.add({ idHash: this.hashOf(session), name: identity.name, createdAt, expiresAt });
    return { session, expiresAt };
  }

  async signOut(session: string): Promise<void> {
    await this.sessions.remove(this.hashOf(session));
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
