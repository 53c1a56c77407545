import type { Person } from "../store/people";
import type { OidcSettings } from "./settings";

/** Null if the claims name nobody. */
export function personOf(
  claims: Record<string, unknown>,
  { issuer, groupsClaim }: Pick<OidcSettings, "issuer" | "groupsClaim">,
): Person | null {
  const subject = textOf(claims.sub);
  if (subject === null) return null;
  // Amazon Cognito sends the flag as text.
  const email = [true, "true"].some((yes) => yes === emailFlagOf(claims)) ? textOf(claims.email) : null;
  // People choose these for themselves, so the subject goes with them, and nobody passes for another.
  const chosen = textOf(claims.preferred_username) ?? textOf(claims.name) ?? "user";
  const groups = [claims[groupsClaim]].flat().flatMap((group) => textOf(group) ?? []);
  return { person: `${issuer}#${subject}`, issuer, subject, name: email ?? `${chosen} (${subject})`, email, groups };
}

/** What the provider says of whether the address is verified. Microsoft Entra ID has a claim of its own for that. */
export function emailFlagOf(claims: Record<string, unknown>): unknown {
  return claims.email_verified ?? claims.xms_edov;
}

function textOf(claim: unknown): string | null {
  return typeof claim === "string" && /^\P{C}{1,255}$/u.test(claim) && claim.trim() !== "" ? claim : null;
}
