import * as client from "openid-client";
import type { OidcSettings } from "../config/access";
import type { Person } from "../store/people";

const TIMEOUT_SECONDS = 10;
const REDISCOVER_MS = 10 * 60_000;
const SENDERS = { client_secret_basic: client.ClientSecretBasic, client_secret_post: client.ClientSecretPost };

/** What ties the provider's answer to the browser that asked for it. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
  redirectUri: string;
}

/** The OpenID Connect provider. It is first called when someone signs in, so the server starts without it. */
export class Provider {
  #discovered: { at: number; configuration: Promise<client.Configuration> } | undefined;

  constructor(
    readonly settings: OidcSettings,
    private readonly secret: string | undefined,
  ) {}

  async challenge(redirectUri: string): Promise<{ url: string; challenge: Challenge }> {
    const [state, nonce, verifier] = [client.randomState(), client.randomNonce(), client.randomPKCECodeVerifier()];
    const url = client.buildAuthorizationUrl(await this.#configuration(), {
      redirect_uri: redirectUri,
      scope: [...new Set(["openid", ...this.settings.scopes])].join(" "),
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, challenge: { state, nonce, verifier, redirectUri } };
  }

  /** Throws unless state, issuer, audience, nonce, expiry and signature are all right. */
  async claims({ state, nonce, verifier, redirectUri }: Challenge, search: string): Promise<Record<string, unknown>> {
    const configuration = await this.#configuration();
    const tokens = await client.authorizationCodeGrant(configuration, new URL(redirectUri + search), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims();
    if (!claims) throw new Error("The provider sent no ID token.");
    const hasAddress = "email" in claims && emailFlagOf(claims) !== undefined;
    const isWhole = hasAddress && this.settings.groupsClaim in claims;
    if (isWhole || !configuration.serverMetadata().userinfo_endpoint) return claims;

    const info = await client.fetchUserInfo(configuration, tokens.access_token, claims.sub);
    // An address and its flag have to come from the same answer.
    const { email, email_verified, xms_edov } = hasAddress || !("email" in info) ? claims : info;
    return { ...info, ...claims, email, email_verified, xms_edov };
  }

  #configuration(): Promise<client.Configuration> {
    if (!this.#discovered || Date.now() - this.#discovered.at > REDISCOVER_MS) {
      const configuration = this.#discover();
      this.#discovered = { at: Date.now(), configuration };
      configuration.catch(() => (this.#discovered = undefined));
    }
    return this.#discovered.configuration;
  }

  #discover(): Promise<client.Configuration> {
    const issuer = new URL(this.settings.issuer);
    const { secret } = this;
    const authenticate = secret === undefined ? client.None() : SENDERS[this.settings.clientAuthentication](secret);
    return client.discovery(issuer, this.settings.clientId, undefined, authenticate, {
      timeout: TIMEOUT_SECONDS,
      execute: [client.enableNonRepudiationChecks],
    });
  }
}

/** Null if the claims name nobody. */
export function personOf(
  claims: Record<string, unknown>,
  { issuer, groupsClaim }: Pick<OidcSettings, "issuer" | "groupsClaim">,
): Person | null {
  const subject = textOf(claims.sub);
  if (subject === null) return null;
  // Amazon Cognito sends the flag as text, and Entra ID may send it as "1".
  const email = [true, "true", "1"].some((yes) => yes === emailFlagOf(claims)) ? textOf(claims.email) : null;
  // People choose these for themselves, so the subject goes with them, and nobody passes for another.
  const chosen = textOf(claims.preferred_username) ?? textOf(claims.name) ?? "user";
  const groups = [claims[groupsClaim]].flat().flatMap((group) => textOf(group) ?? []);
  return { person: `${issuer}#${subject}`, issuer, subject, name: email ?? `${chosen} (${subject})`, email, groups };
}

/** Past 200 groups, Microsoft Entra ID sends none, and only says where they could be fetched. */
export function withholdsGroups(claims: Record<string, unknown>, groupsClaim: string): boolean {
  const elsewhere = claims._claim_names;
  return !(groupsClaim in claims) && typeof elsewhere === "object" && elsewhere !== null && groupsClaim in elsewhere;
}

/** What the provider says of whether the address is verified. Microsoft Entra ID has a claim of its own for that. */
function emailFlagOf(claims: Record<string, unknown>): unknown {
  return claims.email_verified ?? claims.xms_edov;
}

function textOf(claim: unknown): string | null {
  return typeof claim === "string" && /^\P{C}{1,255}$/u.test(claim) && claim.trim() !== "" ? claim : null;
}
