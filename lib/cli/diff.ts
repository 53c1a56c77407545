import { readFile } from "node:fs/promises";
import type { Cluster } from "../cluster/cluster";
import { connectCluster } from "../cluster/connect";
import { startEngine } from "../engine/engine";
import { planTrial, type StartEngine, type TrialRequest } from "../engine/preview/trial";
import { decodeText } from "../manifest/parse";
import { readSettingsText } from "../manifest/settings-text";
import { rulesSchema, sourceSettingsSchema, type Trial } from "../model/records";
import type { Rule } from "../rules/rule";
import { countPlanned } from "../store/previews";
import type { Reader } from "../store/store";
import { plural } from "../text/wording";
import { targetOf, type ClusterFlags } from "./cluster-flags";
import { printTrial, type Format } from "./diff-output";
import { readInput, selected, type InputFlags } from "./manifest-input";
import { say, withProgress } from "./terminal";

export interface DiffFlags extends InputFlags, ClusterFlags {
  namespace?: string;
  selector?: string;
  rules?: string;
  adopt?: string[];
  output: Format;
}

/** `driftgate diff`. Gives the exit code. */
export async function runDiff(flags: DiffFlags): Promise<number> {
  const manifests = selected(await readInput(flags), flags.selector);
  const rules = flags.rules === undefined ? [] : await readRules(flags.rules);
  const cluster = connectCluster(targetOf(flags));
  try {
    say(`Comparing with the cluster ${cluster.name}`);
    const namespace = flags.namespace ?? cluster.defaultNamespace ?? "default";
    const settings = sourceSettingsSchema.parse({ type: "push", namespace, rules, adopt: flags.adopt });
    const trial = await planWithProgress(cluster, { name: "diff", settings, manifests, compareSecrets: true });
    const problem = cluster.problem();
    if (problem !== null) throw new Error(problem);
    await printTrial(trial, flags.output);
    const isPartial = trial.objects.some(({ plan }) => plan.problems.some(({ code }) => code === "unrendered"));
    if (isPartial || trial.counts.invalid + trial.counts.unknown > 0) return 2;
    return trial.groups.length > 0 ? 1 : 0;
  } finally {
    cluster.close();
  }
}

function planWithProgress(cluster: Cluster, request: TrialRequest): Promise<Trial> {
  let store: Reader | undefined;
  const start: StartEngine = (parts) => {
    store = parts.store;
    return startEngine(parts);
  };
  const total = plural(request.manifests.length, "object");
  const status = async (): Promise<string> => `Planned ${store ? await countPlanned(store) : 0} of ${total}`;
  return withProgress(status, planTrial(start, cluster, request));
}

export async function readRules(file: string): Promise<Rule[]> {
  const text = readSettingsText(decodeText(await readFile(file), file));
  if (text.kind === "unreadable") throw new Error(`${file}, line ${text.error.line ?? 1}: ${text.error.message}`);
  const parsed = rulesSchema.safeParse(text.value ?? []);
  if (parsed.success) return parsed.data;
  throw new Error(
    parsed.error.issues
      .map(({ path, message }) => `${file}, line ${text.lineOf(path as (string | number)[])}: ${message}`)
      .join("\n"),
  );
}
