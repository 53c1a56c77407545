import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { KubeConfig, type User } from "@kubernetes/client-node";
import yaml from "js-yaml";
import { entriesAt, get, listAt, textAt, type Json } from "../manifest/json";
import { decodeText } from "../manifest/parse";

/** With the settings that the library drops. */
export interface FullUser extends User {
  tokenFile?: string | undefined;
  /** Headers, beside the `Impersonate-User` that the library sends. */
  impersonation?: Record<string, string[]>;
}

/** The files that kubectl reads when it is given none. Of a list, it passes over those that do not exist. */
export function ownKubeconfigs(env: NodeJS.ProcessEnv): string[] {
  const listed = env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  if (listed.length === 0) return [join(homedir(), ".kube", "config")];
  return listed.some((file) => existsSync(file)) ? listed.filter((file) => existsSync(file)) : listed;
}

/** As in kubectl, the first file to give a name or a current context wins, and paths start from their own file. */
export function mergeKubeconfigs(files: readonly string[]): KubeConfig {
  const configs = files.map(readKubeconfig);
  const merged = new KubeConfig();
  merged.loadFromOptions({
    clusters: firstOfEachName(configs.flatMap(({ clusters }) => clusters)),
    users: firstOfEachName(configs.flatMap(({ users }) => users)),
    contexts: firstOfEachName(configs.flatMap(({ contexts }) => contexts)),
    currentContext: configs.map(({ currentContext }) => currentContext).find(Boolean) ?? "",
  });
  return merged;
}

function firstOfEachName<Item extends { name: string }>(items: Item[]): Item[] {
  return items.filter((item) => items.find(({ name }) => name === item.name) === item);
}

function readKubeconfig(file: string): KubeConfig {
  const config = new KubeConfig();
  const folder = dirname(resolve(file));
  try {
    // An empty file is a kubeconfig with nothing in it.
    const raw = (yaml.load(decodeText(readFileSync(file), file)) ?? {}) as Json;
    // An entry that is incomplete matters only to a context that uses it.
    config.loadFromString(JSON.stringify(raw), { onInvalidEntry: "filter" });
    config.makePathsAbsolute(folder);
    const entries = listAt(raw, "users");
    config.users = config.users.map((user) => {
      const entry = entries.find((each) => textAt(each, "name") === user.name);
      return completed(user, get(entry, "user"), folder);
    });
    return config;
  } catch (error) {
    throw new Error(`The kubeconfig ${file} cannot be read: ${whyUnreadable(error)}`);
  }
}

function completed(user: User, raw: Json | undefined, folder: string): FullUser {
  const tokenFile = textAt(raw, "tokenFile");
  const exec = user.exec as { command?: string } | undefined;
  if (exec?.command?.includes("/")) exec.command = resolve(folder, exec.command);

  const texts = (values: (Json | undefined)[]): string[] => values.filter((value) => typeof value === "string");
  const impersonation: Record<string, string[]> = {
    "Impersonate-Group": texts(listAt(raw, "as-groups")),
    "Impersonate-Uid": texts([get(raw, "as-uid")]).filter(Boolean),
  };
  for (const [key, values] of entriesAt(raw, "as-user-extra")) {
    impersonation[`Impersonate-Extra-${encodeURIComponent(key)}`] = texts(listAt(values));
  }
  return { ...user, tokenFile: tokenFile && resolve(folder, tokenFile), impersonation };
}

function whyUnreadable(error: unknown): string {
  // A YAML error quotes the lines around it, which may hold a token.
  if (error instanceof yaml.YAMLException) return "it is not one valid YAML document.";
  return error instanceof TypeError || !(error instanceof Error) ? "it is not a kubeconfig." : error.message;
}
