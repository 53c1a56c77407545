import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { certificateOf } from "../../lib/sandbox/credentials";
import { apiClient } from "./api-client";
import { startServe } from "./driftgate";
import { returnFromProvider, startProvider, visitProvider } from "./oidc-provider";
import { removeFolder, temporaryFolder } from "./temporary-folder";

/** Each role, with no limit, for the group of its name in the plural. */
export const GROUP_ROLES = ["viewer", "submitter", "approver", "admin"].map((role) => ({ role, groups: [`${role}s`] }));

/** `driftgate serve` with a provider. `config` is the rest of driftgate.yaml. */
export async function startTeam({ config = {}, args = [], env = {}, ...options }) {
  // The control plane's own certificate is valid for 127.0.0.1, which saves making one.
  const certificate = certificateOf(dirname(options.kubeconfig));
  const provider = await startProvider(certificate);
  const folder = temporaryFolder();
  const file = join(folder, "driftgate.yaml");
  const oidc = { issuer: provider.issuer, clientId: provider.clientId, clientSecret: { env: "OIDC_SECRET" } };
  writeFileSync(file, JSON.stringify({ oidc, roles: GROUP_ROLES, ...config }));
  const server = await startServe({
    ...options,
    args: ["--config", file, ...args],
    env: { OIDC_SECRET: provider.clientSecret, NODE_EXTRA_CA_CERTS: certificate, ...env },
  }).catch(async (error) => {
    await provider.stop();
    removeFolder(folder);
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
      removeFolder(folder);
      return status;
    },
  };
}
