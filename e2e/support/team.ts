import { dirname } from "node:path";
import { certificateOf } from "../../lib/sandbox/credentials";
import { apiClient } from "./api-client";
import { startConfigured } from "./driftgate";
import { returnFromProvider, startProvider, visitProvider } from "./oidc-provider";

/** Each role, with no limit, for the group of its name in the plural. */
export const GROUP_ROLES = ["viewer", "submitter", "approver", "admin"].map((role) => ({ role, groups: [`${role}s`] }));

/** `driftgate serve` with a provider. `config` is the rest of driftgate.yaml. */
export async function startTeam({ kubeconfig, config = {}, args = [], env = {}, ...options }) {
  // The control plane's own certificate is valid for 127.0.0.1, which saves making one.
  const certificate = certificateOf(dirname(kubeconfig));
  const provider = await startProvider(
    certificate,
    config.publicUrl?.startsWith("https://127.0.0.1") ? config.publicUrl : undefined,
  );
  const oidc = { issuer: provider.issuer, clientId: provider.clientId, clientSecret: { env: "OIDC_SECRET" } };
  const settings = { oidc, roles: GROUP_ROLES, ...config };
  const server = await startConfigured(settings, {
    ...options,
    args: ["--kubeconfig", kubeconfig, ...args],
    env: { OIDC_SECRET: provider.clientSecret, NODE_EXTRA_CA_CERTS: certificate, ...env },
  }).catch(async (error) => {
    await provider.stop();
    throw error;
  });
  const { url } = server;

  /** Signs `name`@example.com in. `session` calls with their cookie, and `api` with a new token for one of their roles. */
  async function person(name: string, groups: string[]) {
    provider.accounts.set(name, { email: `${name}@example.com`, email_verified: true, groups });
    const { cookie, location } = await returnFromProvider(await visitProvider({ url, provider }, name));
    if (!cookie) throw new Error(`${name} was not signed in, and was sent to ${location}`);
    const headers = { cookie, origin: url };
    const session = apiClient(url, headers);
    const { grants } = await session.get("/me");
    const roles = [...new Set(grants.map(({ role }) => role))].filter((role) => role !== "viewer");
    const role = roles.includes("admin") ? "admin" : (roles.at(-1) ?? "viewer");
    const { token } = await session.call("POST", "/tokens", { name: "test", role });
    const [cookieName, value] = cookie.split("=");
    return { headers, session, token, api: apiClient(url, token), browserCookie: { name: cookieName, value, url } };
  }

  return {
    ...server,
    provider,
    person,
    async stop(signal?: NodeJS.Signals) {
      const status = await server.stop(signal);
      await provider.stop();
      return status;
    },
  };
}
