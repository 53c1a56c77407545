export const CALLBACK_PATH = "/sign-in/callback";
export const FLOW_LIFETIME_MS = 15 * 60_000;

/** All that the sign-in page says of a failure. Nothing that the provider or an address holds is ever shown. */
export const SIGN_IN_FAILURES = {
  unavailable: "The sign-in provider cannot be reached. Try again shortly.",
  expired: "That sign-in took too long, or began in another browser. Try again.",
  refused: "The provider did not confirm who you are. If it happens again, the server's log has the cause.",
  "no-role": "You have no role in Driftgate. Ask an admin to give you or your group one.",
  "too-many": "Too many attempts have failed. Try again in a few minutes.",
} as const;
export type SignInFailure = keyof typeof SIGN_IN_FAILURES;

export interface NewSession {
  session: string;
  expiresAt: Date;
}

export interface ProviderSignIn {
  label: string;
  /** Where to send the browser, which must keep `flow` until it returns. Null if the provider is out of reach. */
  begin(redirectUri: string, next: string): Promise<{ url: string; state: string; flow: string } | null>;
  /** `search` is the query with which the browser came back. */
  finish(
    flow: string | undefined,
    search: string,
    address: string,
  ): Promise<{ next: string } & (NewSession | { failure: SignInFailure })>;
}
