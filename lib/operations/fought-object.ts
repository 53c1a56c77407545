import { listFights } from "../fights/list";
import { Surroundings } from "../gate/surroundings";
import { withoutBookkeepingAnnotations } from "../manifest/bookkeeping";
import type { KubeObject } from "../manifest/identity";
import { omit } from "../manifest/json";
import { provenanceOf } from "../manifest/provenance";
import { maskFor } from "../manifest/secret";
import { printYaml } from "../manifest/yaml";
import { ApiError } from "../model/error";
import type { Fight, FightInFull } from "../model/records";
import { likelyIntentOf, likelyManagerOf, type Shape } from "../plan";
import { manifestsFor, placeOf } from "../store/fights";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import type { Services } from "./handler";

type Reach = Pick<Services, "store" | "clusters">;

/** A fight with its live object, which is read now, since a gate stores nothing of a write that it lets pass. */
export async function fightInFull(id: string, seen: Reader, { store, clusters }: Reach): Promise<FightInFull> {
  const [fight] = (await listFights(seen, { id, limit: 1 })).items;
  if (!fight) throw new ApiError("not-found", "There is no such fight. It may have ended long ago.");
  const unread = (problem: string): FightInFull => ({ ...fight, observed: null, problem, likely: null });

  const sources = await Promise.all(fight.sources.map((name) => findSource(store, name)));
  if (fight.objectId === null && !sources.some((source) => source?.type === "gate"))
    return unread("The source that saw this fight no longer has the object.");
  const cluster = clusters.find(({ name }) => name === fight.cluster)?.connect(() => false);
  if (!cluster) return unread(`The cluster "${fight.cluster}" is not in this server's configuration.`);
  try {
    const around = new Surroundings(cluster);
    const { apiVersion, kind, namespace, name } = fight;
    const read = await around.read({ apiVersion, kind, namespace, name });
    if (read.kind !== "found")
      return unread(read.kind === "missing" ? "It is no longer in the cluster." : read.message);
    const manifests = await manifestsFor(store, placeOf(fight.cluster, fight));
    return { ...fight, problem: null, ...textsOf(fight, read.object, await around.shapeOf(fight), manifests) };
  } finally {
    cluster.close();
  }
}

/** Masked as in a plan. `manifests` say what a chart took from a Secret. */
export function textsOf(
  { type, writers }: Pick<Fight, "type" | "writers">,
  live: KubeObject,
  shape: Shape,
  manifests: readonly KubeObject[],
): Pick<FightInFull, "observed" | "likely"> {
  const mask = maskFor([live, ...manifests]);
  // Ownership spells out the names of list items, and a chart may name one for a Secret's value.
  const hidden = manifests.some((manifest) => provenanceOf(manifest).secret) ? ["managedFields"] : [];
  const shown = (object: KubeObject): string => {
    const metadata = omit(withoutBookkeepingAnnotations(object).metadata, hidden);
    // The metadata comes last, or managedFields would bury what people came to read.
    return printYaml(mask([], { ...omit(object, ["status", "metadata"]), metadata }));
  };
  const manager = type === "no-op" ? likelyManagerOf(live, writers[0]?.user ?? "") : null;
  return {
    observed: shown(live),
    likely: manager === null ? null : { manager, desired: shown(likelyIntentOf(live, shape, manager)) },
  };
}
