import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { load } from "js-yaml";
import { parseManifests, type Manifest } from "../manifest/parse";
import { ruleSchema, type Rule } from "../rules/rule";
import type { Kubectl } from "./programs";

/**
 * A folder, which becomes a source of the same name. desired.yaml is the source's manifests, and rules.yaml its rules.
 * The cluster gets installed.yaml, or desired.yaml if there is none, and then patch.yaml.
 */
interface Example {
  name: string;
  /** Who writes patch.yaml, and as which type of patch. */
  patch?: { manager: string; type: "merge" | "strategic" };
}

const EXAMPLES: Example[] = [
  { name: "new-port" },
  { name: "server-defaults" },
  { name: "removed-property" },
  { name: "immutable-selector" },
  { name: "operator-rules", patch: { manager: "ensemble-operator", type: "merge" } },
  { name: "secret-change" },
  { name: "hand-edit", patch: { manager: "kubectl-edit", type: "strategic" } },
];

/** Gives the cluster the past that the examples need, by client-side `kubectl apply`. It may be cut off and run again. */
export async function installExamples(folder: string, kubectl: Kubectl): Promise<void> {
  const installedFile = (name: string): string => {
    const file = join(folder, name, "installed.yaml");
    return existsSync(file) ? file : join(folder, name, "desired.yaml");
  };
  // Through standard input, because kubectl splits a file's name at commas.
  const withFiles = async (files: string[], args: string[]): Promise<string> => {
    const texts = await Promise.all(files.map((file) => readFile(file, "utf8")));
    return kubectl([...args, "--filename=-"], texts.join("---\n"));
  };

  await withFiles([join(folder, "foundation.yaml")], ["apply"]);
  await kubectl(["wait", "--for=condition=Established", "customresourcedefinitions", "--all"]);
  await withFiles(
    EXAMPLES.map(({ name }) => installedFile(name)),
    ["apply"],
  );
  for (const { name, patch } of EXAMPLES) {
    if (!patch) continue;
    const flags = [
      `--field-manager=${patch.manager}`,
      `--type=${patch.type}`,
      `--patch-file=${join(folder, name, "patch.yaml")}`,
    ];
    await withFiles([installedFile(name)], ["patch", ...flags]);
  }
}

export function readExamples(folder: string): Promise<{ name: string; rules: Rule[]; manifests: Manifest[] }[]> {
  return Promise.all(
    EXAMPLES.map(async ({ name }) => {
      const rulesFile = join(folder, name, "rules.yaml");
      const rules = existsSync(rulesFile) ? ruleSchema.array().parse(load(await readFile(rulesFile, "utf8"))) : [];
      const file = join(name, "desired.yaml");
      return { name, rules, manifests: parseManifests(await readFile(join(folder, file), "utf8"), file) };
    }),
  );
}
