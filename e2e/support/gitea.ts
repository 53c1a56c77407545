import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { freePort } from "../../lib/sandbox/control-plane";
import { giteaFolder } from "./programs";
import { initRepository, writeFiles } from "./repository";
import { removeFolder, temporaryFolder } from "./temporary-folder";
import { until } from "./until";

const run = promisify(execFile);
const PASSWORD = "pw-123456";

const settingsOf = (dir: string, port: number, sshPort: number) => `
RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
PROTOCOL = https
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = https://127.0.0.1:${port}/
CERT_FILE = ${dir}/cert.pem
KEY_FILE = ${dir}/key.pem
START_SSH_SERVER = true
BUILTIN_SSH_SERVER_USER = git
SSH_LISTEN_HOST = 127.0.0.1
SSH_PORT = ${sshPort}
SSH_SERVER_HOST_KEYS = ${dir}/host
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[service]
REQUIRE_SIGNIN_VIEW = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = warn
`;

/**
 * A real forge on loopback: git over HTTPS and SSH, a chart repository, an OCI registry and pull requests. All of it
 * needs a login. The user `team` owns everything, and a Driftgate that is started with `env` trusts its certificate.
 */
export async function startGitea() {
  const [bin, dir] = [await giteaFolder(), temporaryFolder()];
  const [port, sshPort] = [await freePort(), await freePort()];
  const [host, caFile] = [`127.0.0.1:${port}`, join(dir, "cert.pem")];
  const url = `https://${host}`;
  const options = { cwd: dir, env: { PATH: process.env.PATH, HOME: dir, GITEA_WORK_DIR: dir } };
  // Its warnings come first.
  const gitea = async (...args) => (await run(join(bin, "gitea"), args, options)).stdout.trim().split("\n").at(-1);

  writeFiles(dir, { "custom/conf/app.ini": settingsOf(dir, port, sshPort) });
  await gitea("cert", "--host=127.0.0.1", "--ca", "--ecdsa-curve=P256");
  for (const key of ["host", "user"]) await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key], options);
  writeFiles(dir, { known_hosts: `[127.0.0.1]:${sshPort} ${readFileSync(join(dir, "host.pub"))}` });
  await gitea("migrate");

  /** Gives the new user's token. One with `scopes` is no admin. */
  async function addUser(name: string, scopes?: string) {
    const flags = [`--username=${name}`, `--password=${PASSWORD}`, `--email=${name}@example.com`];
    await gitea("admin", "user", "create", `--admin=${!scopes}`, "--must-change-password=false", ...flags);
    return gitea(
      "admin",
      "user",
      "generate-access-token",
      `--username=${name}`,
      `--scopes=${scopes ?? "all"}`,
      "--raw",
    );
  }
  const token = await addUser("team");
  writeFiles(dir, { token });

  const child = spawn(join(bin, "gitea"), ["web"], { ...options, stdio: "ignore" });
  const [exited, kill] = [once(child, "close"), () => child.kill("SIGKILL")];
  process.once("exit", kill);

  /** The body of a successful answer. A buffer is sent as it is, and anything else as JSON. */
  async function call(method: string, path: string, body?: unknown, as = token) {
    const headers = {
      authorization: `token ${as}`,
      ...(!Buffer.isBuffer(body) && { "content-type": "application/json" }),
    };
    const sent = request(`${url}${path}`, { method, headers, ca: readFileSync(caFile) });
    const [response] = await once(sent.end(Buffer.isBuffer(body) ? body : JSON.stringify(body)), "response");
    const text = Buffer.concat(await response.toArray()).toString();
    if (response.statusCode >= 300) throw new Error(`${method} ${path}: ${response.statusCode} ${text}`);
    return text ? JSON.parse(text) : null;
  }
  const api = (method: string, path: string, body?: unknown, as?: string) => call(method, `/api/v1${path}`, body, as);
  await until("Gitea to be ready", () => api("GET", "/user").catch(() => null)).catch((error) => {
    kill();
    throw error;
  });
  await api("POST", "/user/keys", { title: "Driftgate", key: readFileSync(join(dir, "user.pub"), "utf8") });

  const [sshUrl, registry] = [`ssh://git@127.0.0.1:${sshPort}`, `oci://${host}/team`];
  const login = { type: "token", username: "team", token: { file: join(dir, "token") } };
  return {
    url,
    token,
    api,
    addUser,
    registry,
    charts: `${url}/api/packages/team/helm`,
    env: { NODE_EXTRA_CA_CERTS: caFile, GIT_SSL_CAINFO: caFile },
    /** For driftgate.yaml. */
    credentials: {
      https: { ...login, url },
      oci: { ...login, url: registry },
      ssh: {
        type: "ssh",
        url: sshUrl,
        key: { file: join(dir, "user") },
        knownHosts: { file: join(dir, "known_hosts") },
      },
    },

    /** A private repository, and a working copy from which `push` sends the current branch, or what it is given. */
    async repository(name: string) {
      await api("POST", "/user/repos", { name, private: true, default_branch: "main" });
      const copy = initRepository(join(dir, "copies", name));
      const remote = `https://team:${token}@${host}/team/${name}.git`;
      return {
        ...copy,
        url: `${url}/team/${name}.git`,
        sshUrl: `${sshUrl}/team/${name}.git`,
        // Gitea may call a server of this process meanwhile, so this must not block.
        push: (...refs: string[]) =>
          run(
            "git",
            ["-c", `http.sslCAInfo=${caFile}`, "push", "--quiet", remote, ...(refs.length ? refs : ["HEAD"])],
            {
              ...options,
              cwd: copy.path,
            },
          ),
      };
    },

    publishChart: (archive: Buffer) => call("POST", "/api/packages/team/helm/api/charts", archive),

    /** With the `helm` on the PATH. */
    async pushChart(file: string) {
      await run(
        "helm",
        ["push", file, registry, `--ca-file=${caFile}`, "--username=team", `--password=${token}`],
        options,
      );
    },

    /** Its files stay, so that credentials can still be read. */
    async halt() {
      kill();
      process.off("exit", kill);
      await exited;
    },
    async stop() {
      await this.halt();
      removeFolder(dir);
    },
  };
}

export type Gitea = Awaited<ReturnType<typeof startGitea>>;
