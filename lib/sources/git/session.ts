import { existsSync, readdirSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { credentialFor, readSecret } from "../../config/credentials";
import type { FetchAccess } from "../../config/fetch-access";
import { FetchError } from "../../model/error";
import { remoteOf } from "../../model/records";
import { findProgram, run } from "../program";
import { hide } from "../render/redact";
import { RemoteError } from "../render/remotes";

export const MAX_REPOSITORY_BYTES = 1024 ** 3;
export const TOO_LARGE = "The repository's files are larger than the limit of 1 GiB.";
export const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"];

const GIT_SECONDS = 120;
/** How the server reaches and trusts other hosts is the operator's choice. */
const INHERITED = /^(PATH|(https?|no)_proxy|GIT_SSL_CAINFO|SSL_CERT_(FILE|DIR))$/i;
/** What git sets for a hook, from which `driftgate diff` may be run. */
const OF_ANOTHER_REPOSITORY = /^GIT_(WORK_TREE|COMMON_DIR|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|PREFIX)$/;
const SSH_OPTIONS = [
  "BatchMode=yes",
  "IdentitiesOnly=yes",
  "IdentityAgent=none",
  "StrictHostKeyChecking=yes",
  "GlobalKnownHostsFile=/dev/null",
  "UserKnownHostsFile=known_hosts",
];

/** One that may be read. A local one is given by its real path. */
export interface Repository {
  url: string;
  credential?: string | undefined;
}

/** The repository is the remote `origin`. */
export interface GitSession {
  git: (args: string[], signal?: AbortSignal) => Promise<string>;
  /** The same, but stopped if it downloads too much, since git has no limit of its own. */
  download: (args: string[], signal?: AbortSignal) => Promise<string>;
  /** For a command that exits with 1 to say no. */
  answer: (args: string[]) => Promise<string>;
}

interface Place {
  /** For keys, while the session lasts. */
  scratch: string;
  gitDir: string;
  access: FetchAccess;
  signal: AbortSignal;
}

/** Runs git with the repository's credential. Unless access is free, it has none of this machine's git or SSH configuration. */
export async function openGit(
  { scratch, gitDir, access, signal }: Place,
  { url, credential }: Repository,
): Promise<GitSession> {
  const program = findProgram("git");
  const protocol = remoteOf(url)?.protocol.slice(0, -1) ?? "file";
  const secrets: string[] = [];
  const config: Record<string, string> = {
    "core.hooksPath": "/dev/null",
    "remote.origin.url": url,
    // A redirect would carry the token elsewhere.
    ...(!access.free && { "http.followRedirects": "false" }),
    "gc.auto": "0",
    "maintenance.auto": "false",
    "fetch.unpackLimit": "1",
  };

  if (protocol === "ssh" && !access.free) {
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
  const inherited = Object.entries(process.env).filter(([name]) =>
    access.free ? !OF_ANOTHER_REPOSITORY.test(name) : INHERITED.test(name),
  );
  const env = {
    ...Object.fromEntries([...inherited, ...settings]),
    ...(!access.free && { GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1", HOME: scratch }),
    GIT_CONFIG_COUNT: String(settings.length / 2),
    // A user's `insteadOf` may lead to another protocol.
    GIT_ALLOW_PROTOCOL: access.free ? "https:http:ssh:file" : protocol,
    GIT_LITERAL_PATHSPECS: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_DIR: gitDir,
    // Each checkout starts from nothing.
    GIT_INDEX_FILE: join(scratch, "index"),
  };
  const redact = (text: string): string =>
    hide(text, secrets)
      .replace(/:\/\/[^/\s]*@/g, "://")
      // git's own advice is to change a configuration that is not read.
      .replace(/detected dubious ownership[^]*/, "A local repository must belong to the user that Driftgate runs as.")
      .replace(/could not read Username.*/, "The repository wants a credential, or has refused the one that was sent.");

  async function git(args: string[], also?: AbortSignal, mayDecline = false): Promise<string> {
    const options = { cwd: scratch, env, seconds: GIT_SECONDS, redact, mayDecline };
    return (
      await run(program, args, { ...options, signal: also ? AbortSignal.any([signal, also]) : signal })
    ).toString();
  }
  function download(args: string[], also?: AbortSignal): Promise<string> {
    const overgrown = new AbortController();
    const timer = setInterval(() => {
      if (packSizes(gitDir).some((size) => size > MAX_REPOSITORY_BYTES))
        overgrown.abort(new RemoteError("invalid", TOO_LARGE));
    }, 500);
    return git(args, AbortSignal.any([overgrown.signal, ...(also ? [also] : [])])).finally(() => clearInterval(timer));
  }
  return { git, download, answer: (args) => git(args, undefined, true) };
}

export function packSizes(gitDir: string): number[] {
  const folder = join(gitDir, "objects/pack");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0);
}
