import { z } from "zod";
import type { Policy, SourceSettings } from "../model/records";
import { isDiscovered } from "../model/source-types";
import { fits } from "../policy/match";

interface Named {
  clusters: { name: string }[];
  credentials: Record<string, unknown>;
  sources: SourceSettings[];
  policies: Policy[];
  notifications: { clusters?: string[] }[];
}

/** A misspelt name is told with its line, and not found out once the server runs. */
export function checkReferences(
  { clusters, credentials, sources, policies, notifications }: Named,
  context: z.RefinementCtx,
): void {
  const fault = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: "custom", path, message });
  function checkCluster(name: string, path: (string | number)[]): void {
    // With none in the file, flags name them.
    if (clusters.length > 0 && !clusters.some((cluster) => cluster.name === name))
      fault(path, `There is no cluster named ${JSON.stringify(name)}`);
  }

  for (const [index, source] of sources.entries()) {
    if (isDiscovered(source)) fault(["sources", index, "type"], "Driftgate makes these itself. Set `discover: true`");
    if (source.cluster !== undefined) checkCluster(source.cluster, ["sources", index, "cluster"]);
    else if (clusters.length > 1) fault(["sources", index, "cluster"], "Say which cluster");
    const named: { type: string; credential?: string; webhook?: string } = source;
    for (const key of ["credential", "webhook"] as const) {
      const name = named[key];
      if (name !== undefined && !Object.hasOwn(credentials, name))
        fault(["sources", index, key], `There is no credential named ${JSON.stringify(name)}`);
    }
  }
  for (const [index, { match }] of policies.entries()) {
    for (const pattern of match.clusters ?? [])
      if (!clusters.some(({ name }) => fits([pattern], name)))
        checkCluster(pattern, ["policies", index, "match", "clusters"]);
  }
  for (const [index, destination] of notifications.entries()) {
    for (const name of destination.clusters ?? []) checkCluster(name, ["notifications", index, "clusters"]);
  }
}

/** Flags may name other clusters than the file does, and a policy for none of them would guard nothing. */
export function checkServed(config: Named, served: { name: string }[]): void {
  const { error } = z
    .custom<Named>()
    .superRefine(checkReferences)
    .safeParse({ ...config, clusters: served });
  const faults = error?.issues.map(({ path, message }) => `driftgate.yaml: ${z.core.toDotPath(path)}: ${message}`);
  if (faults) throw new Error(faults.join("\n"));
}
