import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, listAt, objectOf, textAt, type Json } from "../../manifest/json";
import { parseJson } from "../../manifest/json-text";
import { MAX_BYTES } from "../../manifest/limits";
import { manifestsOf } from "../parse";
import type { ClusterView } from "./cluster-view";

/** What Helm's records say of a release. */
export type Release =
  | { kind: "absent" }
  | { kind: "unreadable"; reason: string }
  /** `objects` is empty where the record is damaged. */
  | { kind: "installed"; revision: number; next: number; objects: KubeObject[] };

/** Helm keeps a record for each revision, in Secrets unless it was told to use ConfigMaps. */
export async function readRelease(view: ClusterView, name: string): Promise<Release> {
  const query = `?${new URLSearchParams({ labelSelector: `owner=helm,name=${name}` }).toString()}`;
  let release: Release = { kind: "absent" };
  for (const kind of ["Secret", "ConfigMap"]) {
    const sight = await view.lookUp({ apiVersion: "v1", kind, namespace: view.namespace, name: null }, query);
    if (sight.kind === "denied" && kind === "Secret") release = { kind: "unreadable", reason: sight.reason };
    const records = listAt(sight.kind === "found" ? sight.body : null, "items")
      .map((record) => ({
        revision: Number(textAt(record, "metadata", "labels", "version")),
        status: textAt(record, "metadata", "labels", "status"),
        stored: textAt(record, "data", "release") ?? "",
      }))
      .filter(({ revision }) => Number.isSafeInteger(revision))
      .sort((a, b) => b.revision - a.revision);
    const [latest] = records;
    if (!latest || latest.status === "uninstalled") continue;
    const { revision, stored } = records.find(({ status }) => status === "deployed") ?? latest;
    const objects = await objectsIn(kind === "Secret" ? Buffer.from(stored, "base64").toString() : stored);
    return { kind: "installed", revision, next: latest.revision + 1, objects };
  }
  return release;
}

/** Why a record cannot be read is not told, since the parser would quote it, and it holds Secrets. */
async function objectsIn(stored: string): Promise<KubeObject[]> {
  try {
    const bytes = await promisify(gunzip)(Buffer.from(stored, "base64"), { maxOutputLength: MAX_BYTES });
    const manifests = await manifestsOf(textAt(parseJson(bytes.toString()), "manifest") ?? "");
    return manifests.map(({ object }) => withoutFluxLabels(object));
  } catch {
    return [];
  }
}

/** Flux adds them to what the chart made, before Helm records it. */
function withoutFluxLabels(object: KubeObject): KubeObject {
  const all = entriesAt(object.metadata, "labels");
  const own = all.filter(([key]) => !key.startsWith("helm.toolkit.fluxcd.io/"));
  if (own.length === all.length) return object;
  const labels: Json | undefined = own.length > 0 ? objectOf(own) : undefined;
  return { ...object, metadata: objectOf(Object.entries({ ...object.metadata, labels })) } as KubeObject;
}
