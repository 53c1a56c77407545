import type { Logger } from "pino";
import { FLOW_LIFETIME_MS, type ProviderSignIn, type SignInFailure } from "../api/credentials";
import { isApiError } from "../model/error";
import type { Store } from "../store/store";
import type { Auth } from "./auth";
import { recordFailure } from "./failures";
import { personOf, withholdsGroups, type Challenge, type Provider } from "./provider";

const TOO_MANY_GROUPS =
  "The provider left out this person's groups, as Entra ID does past 200. Have it send only the groups that are " +
  "assigned to the application, or use app roles with `groupsClaim: roles`.";

/** Kept sealed in the browser's cookie, so any replica can finish what another began, and strangers store nothing. */
interface Flow extends Challenge {
  next: string;
  expiresAt: number;
}

export function providerSignIn(provider: Provider, auth: Auth, store: Store, log: Logger): ProviderSignIn {
  const { settings } = provider;

  function flowIn(sealed: string | undefined): Flow | null {
    try {
      return (store.vault.unseal(sealed ?? "") as { signIn?: Flow }).signIn ?? null;
    } catch {
      return null;
    }
  }

  /** Not the whole error, whose cause may hold the provider's tokens. */
  function report(error: unknown): void {
    const { message, code, error: answer, cause } = error as Error & { code?: string; error?: string };
    log.warn(
      { code, answer, cause: cause instanceof Error ? cause.message : undefined },
      `Signing in failed: ${message}`,
    );
  }

  return {
    label: settings.label,

    async begin(redirectUri, next) {
      try {
        const { url, challenge } = await provider.challenge(redirectUri);
        const signIn: Flow = { ...challenge, next, expiresAt: Date.now() + FLOW_LIFETIME_MS };
        return { url, state: challenge.state, flow: store.vault.seal({ signIn }) };
      } catch (error) {
        report(error);
        return null;
      }
    },

    async finish(sealed, search, address) {
      const flow = flowIn(sealed);
      if (!flow || flow.expiresAt < Date.now()) return { next: flow?.next ?? "/", failure: "expired" };
      const { next, state } = flow;

      async function fail(failure: SignInFailure, summary: string): Promise<{ next: string; failure: SignInFailure }> {
        try {
          await recordFailure(store, { address, attempt: state, summary });
          return { next, failure };
        } catch (error) {
          if (isApiError(error) && error.problem.code === "too-many-attempts") return { next, failure: "too-many" };
          throw error;
        }
      }

      const claims = await provider.claims(flow, search).catch(report);
      const person = claims && personOf(claims, settings);
      if (!person) return fail("refused", "A sign-in with the provider did not succeed");
      const session = await auth.signInAs(person, settings.sessionHours, address);
      const lacksGroups = withholdsGroups(claims, settings.groupsClaim);
      if (lacksGroups) log.warn({ person: person.name }, TOO_MANY_GROUPS);
      if (session) return { next, ...session };
      return lacksGroups
        ? fail("no-groups", `${person.name} has no role, and the provider left out their groups`)
        : fail("no-role", `${person.name} has no role`);
    },
  };
}
