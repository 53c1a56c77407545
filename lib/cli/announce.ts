import type { RunningServer } from "./server";

/** Tells a person where to go. This is plain text on stdout; the log is JSON on stderr. */
export function announce({ url, signInUrl }: RunningServer): void {
  const hint = new URL(signInUrl).hash ? "" : " with the token in DRIFTGATE_ADMIN_TOKEN";
  process.stdout.write(`Driftgate is running at ${url}\n\n  Sign in${hint}: ${signInUrl}\n\n`);
}
