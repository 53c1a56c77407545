import type { Cluster } from "../cluster/cluster";
import { connectCluster } from "../cluster/connect";
import { leftBehind } from "../discovery/left-behind";
import { startEngine } from "../engine/engine";
import { planTrial, type StartEngine, type TrialRequest } from "../engine/preview/trial";
import type { Manifest } from "../manifest/parse";
import { sourceSettingsSchema, type Trial } from "../model/records";
import { describeUnseen } from "../report/drift";
import { fitsSelector } from "../rules/rule";
import { placer } from "../sources/placement";
import { countPlanned } from "../store/previews";
import type { Reader } from "../store/store";
import { plural } from "../text/wording";
import { targetOf, type ClusterFlags } from "./cluster-flags";
import { printTrial, type Format } from "./diff-output";
import { readWanted, type RenderFlags, type Wanted } from "./diff-render";
import { selected } from "./manifest-input";
import { readRules } from "./rules-file";
import { say, withProgress } from "./terminal";

export interface DiffFlags extends RenderFlags, ClusterFlags {
  namespace?: string;
  selector?: string;
  prune?: true;
  all?: true;
  rules?: string;
  adopt?: string[];
  output: Format;
}

/** `driftgate diff`. Gives the exit code. */
export async function runDiff(flags: DiffFlags): Promise<number> {
  if (flags.all && !flags.prune) throw new Error("--all needs --prune.");
  const rules = flags.rules === undefined ? [] : await readRules(flags.rules);
  const cluster = connectCluster(targetOf(flags));
  try {
    const namespace = flags.namespace ?? cluster.defaultNamespace ?? "default";
    const wanted = await readWanted(flags, cluster, namespace);
    const manifests = selected(wanted.manifests, flags.selector);
    say(`Comparing with the cluster ${cluster.name}`);
    const earlier = flags.prune && (await removedBy(wanted, cluster, namespace, flags));
    const settings = sourceSettingsSchema.parse({
      type: "push",
      namespace,
      rules,
      adopt: flags.adopt,
      prune: flags.prune,
    });
    const trial = await planWithProgress(cluster, { name: "diff", settings, manifests, earlier, compareSecrets: true });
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

/** What the deployer of these manifests holds, and they no longer have. */
async function removedBy(
  { manifests, release }: Wanted,
  cluster: Cluster,
  namespace: string,
  { selector, all }: DiffFlags,
): Promise<Manifest[]> {
  const objects = manifests.map(({ object }) => object);
  const found = await leftBehind(cluster, {
    refs: objects.map(await placer(cluster, objects, namespace, [])),
    release: release === undefined ? undefined : { name: release, namespace },
    wholeNamespaces: all ?? selector !== undefined,
  });
  for (const sentence of describeUnseen({ kinds: found.gaps, unaccounted: [] })) say(`Warning: ${sentence}`);
  return found.objects
    .filter(({ metadata }) => fitsSelector(selector ?? "", metadata.labels))
    .map((object, index) => ({ object, origin: { document: index + 1, line: 1 } }));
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
