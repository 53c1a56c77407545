import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { credentialFor, locate, readSecret, type FetchAccess } from "../../config/credentials";
import { remoteOf, type FetchedSettings } from "../../model/records";
import { FetchError } from "../../model/error";
import { findProgram, run } from "../program";
import { hide } from "../render/redact";

export type GitSettings = Extract<FetchedSettings, { type: "git" }>;

const GIT_SECONDS = 120;
/** How the server reaches and trusts other hosts is the operator's choice. */
const INHERITED = /^(PATH|(https?|no)_proxy|GIT_SSL_CAINFO|SSL_CERT_(FILE|DIR))$/i;
const SSH_OPTIONS = [
  "BatchMode=yes",
  "IdentitiesOnly=yes",
  "IdentityAgent=none",
  "StrictHostKeyChecking=yes",
  "GlobalKnownHostsFile=/dev/null",
  "UserKnownHostsFile=known_hosts",
];

export interface GitSession {
  /** What to give git as the repository. */
  remote: string;
  git: (args: string[], signal?: AbortSignal) => Promise<string>;
}

/** Runs git in `scratch` with the source's credential, and with none of this machine's git or SSH configuration. */
export async function openGit(
  scratch: string,
  { url, credential }: GitSettings,
  access: FetchAccess,
  declared: boolean,
): Promise<GitSession> {
  const program = findProgram("git");
  const address = remoteOf(url);
  const protocol = address?.protocol.slice(0, -1) ?? "file";
  const remote = protocol === "file" ? (await locate(access, address?.pathname ?? url, declared)).real : url;
  const secrets: string[] = [];
  // A redirect would carry the token elsewhere.
  const config: Record<string, string> = {
    "core.hooksPath": "/dev/null",
    "http.followRedirects": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "fetch.unpackLimit": "1",
  };

  if (protocol === "ssh") {
    if (credential === undefined)
      throw new FetchError("An SSH address needs a `credential`, with a key and known hosts.");
    const { key, knownHosts } = credentialFor(access, credential, "ssh", url);
    findProgram("ssh");
    // ssh refuses a key that others may read, as a mounted Secret's is.
    await writeFile(join(scratch, "key"), `${await readSecret(key)}\n`, { mode: 0o600 });
    await writeFile(join(scratch, "known_hosts"), `${await readSecret(knownHosts)}\n`);
    config["core.sshCommand"] = `ssh -F /dev/null -i key ${SSH_OPTIONS.map((option) => `-o ${option}`).join(" ")}`;
  } else if (credential !== undefined) {
    const { username = "x-access-token", token } = credentialFor(access, credential, "token", url);
    const secret = await readSecret(token);
    const basic = Buffer.from(`${username}:${secret}`).toString("base64");
    secrets.push(secret, basic);
    config["http.extraHeader"] = `Authorization: Basic ${basic}`;
  }

  // In the environment, since any user of the machine can read a command line.
  const settings = Object.entries(config).flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  const env = {
    ...Object.fromEntries([...Object.entries(process.env).filter(([name]) => INHERITED.test(name)), ...settings]),
    GIT_CONFIG_COUNT: String(settings.length / 2),
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_ATTR_NOSYSTEM: "1",
    GIT_ALLOW_PROTOCOL: protocol,
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_DIR: join(scratch, "git"),
    HOME: scratch,
  };
  const redact = (text: string): string =>
    hide(text, secrets)
      .replace(/:\/\/[^/\s]*@/g, "://")
      // git's own advice is to change a configuration that is not read.
      .replace(/detected dubious ownership[^]*/, "A local repository must belong to the user that Driftgate runs as.")
      .replace(/could not read Username.*/, "The repository wants a credential, or has refused the one that was sent.");
  return {
    remote,
    git: async (args, signal) =>
      (await run(program, args, { cwd: scratch, env, seconds: GIT_SECONDS, signal, redact })).toString(),
  };
}
