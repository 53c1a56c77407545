import type { Logger } from "pino";
import type { ProviderSignIn } from "../api/provider-sign-in";
import type { AccessSettings } from "../config/access";
import { readSecret } from "../config/credentials";
import type { Store } from "../store/store";
import { Auth, SAFE_TOKEN_LENGTH } from "./auth";
import { Provider } from "./provider";
import { providerSignIn } from "./provider-sign-in";

export interface Access {
  auth: Auth;
  provider: ProviderSignIn | undefined;
}

export async function openAccess(
  store: Store,
  adminToken: string,
  settings: AccessSettings,
  log: Logger,
): Promise<Access> {
  const { oidc, roles } = settings;
  if (adminToken.length < SAFE_TOKEN_LENGTH)
    log.warn(`The admin token is short enough to guess. Use ${SAFE_TOKEN_LENGTH} or more random characters.`);
  if (oidc && roles.length === 0) log.warn("Nobody can sign in with the provider until `roles` gives them a role.");

  const auth = new Auth(store, adminToken, settings);
  const provider = oidc && new Provider(oidc, oidc.clientSecret && (await readSecret(oidc.clientSecret)));
  return { auth, provider: provider && providerSignIn(provider, auth, store, log) };
}
