import type { Cluster } from "../../cluster/cluster";
import type { Release } from "../../kinds/managers";
import { groupBy } from "../../manifest/group-by";
import { groupKindOf, identityOf, refOf, type KubeObject } from "../../manifest/identity";
import { textAt } from "../../manifest/json";
import { intendedObjects } from "../../sources/helm-records";
import { readRecords } from "../release/records";

/** Long enough for the objects of one release to be planned. A record holds Secrets, so it is not kept for longer. */
const KEPT_MS = 10_000;

interface Reading {
  /** By kind and name, since a record leaves out the release's own namespace. */
  objects: Promise<Map<string, KubeObject[]>>;
  /** The version of each object that has asked. */
  askedAt: Map<string, string | undefined>;
}

const readings = new WeakMap<Cluster, Map<string, Reading>>();

/**
 * The manifest that Helm's records have for a live object, or null if they have none or may not be read. The objects
 * of a release share one read. One that has changed since it last asked gets a new read, as that may be a rollback.
 */
export async function recall(cluster: Cluster, release: Release, observed: KubeObject): Promise<KubeObject | null> {
  const known = readings.get(cluster) ?? new Map<string, Reading>();
  readings.set(cluster, known);
  const key = JSON.stringify(release);
  const ref = refOf(observed);
  const [id, version] = [identityOf(ref), textAt(observed.metadata, "resourceVersion")];

  let reading = known.get(key);
  if (!reading || (reading.askedAt.get(id) ?? version) !== version) {
    const fresh: Reading = { objects: read(cluster, release), askedAt: new Map() };
    const forget = (): boolean => known.get(key) === fresh && known.delete(key);
    fresh.objects.then(() => setTimeout(forget, KEPT_MS).unref(), forget);
    known.set(key, (reading = fresh));
  }
  reading.askedAt.set(id, version);
  const namesakes = (await reading.objects).get(nameOf(observed)) ?? [];
  const placed = namesakes.find((object) => refOf(object).namespace === ref.namespace);
  return placed ?? namesakes.find((object) => ref.namespace === null || refOf(object).namespace === null) ?? null;
}

async function read(cluster: Cluster, { name, namespaces }: Release): Promise<Map<string, KubeObject[]>> {
  for (const namespace of namespaces) {
    const records = await readRecords(cluster, { name, namespace });
    // To plan without it would take a rollback for a change of the manifest.
    if (records.kind === "wait") throw new Error(records.reason);
    if (records.kind === "found" && records.heads.length > 0) {
      const all = records.heads.map(({ record }) => record);
      return groupBy(await intendedObjects(records.storedIn, all), nameOf);
    }
  }
  return new Map();
}

function nameOf(object: KubeObject): string {
  return `${groupKindOf(object)}/${refOf(object).name}`;
}
