import type { Cluster } from "../../cluster/cluster";
import type { KubeObject, ObjectRef } from "../../manifest/identity";
import { get, listAt, textAt, type Json, type JsonObject } from "../../manifest/json";
import { guardByVersion, type PatchOperation } from "../../manifest/patch";
import type { Answer } from "../../plan/types";
import { packRelease } from "../../sources/helm-record-form";
import { decodeRecord, headsOf, RECORD_KINDS, type RecordHead, type RecordKind } from "../../sources/helm-records";
import type { Performed } from "../steps/release";

export interface ReleaseName {
  name: string;
  namespace: string;
}

/** What keeps a step from being done. */
export type Obstacle = Exclude<Performed, { kind: "done" }>;

/** A release's records, the latest first. */
export interface Records {
  kind: "found";
  storedIn: RecordKind;
  heads: RecordHead[];
}

/** Helm's own, unless it is given `--history-max`. */
const HISTORY_MAX = 10;

export async function readRecords(cluster: Cluster, { name, namespace }: ReleaseName): Promise<Records | Obstacle> {
  const query = new URLSearchParams({ labelSelector: `owner=helm,name=${name}` }).toString();
  for (const storedIn of RECORD_KINDS) {
    const path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/${storedIn.toLowerCase()}s?${query}`;
    const reply = await cluster.get(path);
    if (reply.kind === "failure" && reply.code !== 403)
      return { kind: "wait", reason: `Helm's records could not be read. ${reply.message}` };
    if (reply.kind === "failure" && storedIn === "Secret")
      return { kind: "failed", reason: `Helm's records are Secrets in ${namespace}, which Driftgate may not list.` };
    const heads = headsOf(reply.kind === "success" ? listAt(reply.body, "items") : []);
    if (heads.length > 0) return { kind: "found", storedIn, heads };
  }
  return { kind: "found", storedIn: "Secret", heads: [] };
}

/**
 * Marks the earlier deployed records as superseded, and deletes the oldest past Helm's limit. A history that is longer
 * already was asked for, and keeps its length.
 */
export async function retire(
  cluster: Cluster,
  { storedIn, heads: earlier }: Records,
  limit: number,
): Promise<Obstacle | null> {
  const refOf = (record: Json): ObjectRef => ({
    apiVersion: "v1",
    kind: storedIn,
    namespace: textAt(record, "metadata", "namespace") ?? null,
    name: textAt(record, "metadata", "name") ?? "",
  });
  for (const [index, { record, status }] of earlier.entries()) {
    const uid = textAt(record, "metadata", "uid") ?? "";
    let answer: Answer | undefined;
    if (index + 1 >= limit) answer = await cluster.delete(refOf(record), { uid }, { dryRun: false });
    else if (status === "deployed")
      answer = await cluster.patch(refOf(record), await superseding(storedIn, record), { dryRun: false });
    const obstacle = answer && obstacleIn(answer, "An earlier record of Helm's could not be retired");
    if (obstacle) return obstacle;
  }
  return null;
}

export function historyLimitOf({ heads }: Records): number {
  return Math.max(HISTORY_MAX, heads.length);
}

async function superseding(kind: RecordKind, record: Json): Promise<PatchOperation[]> {
  const patch: PatchOperation[] = [
    ...guardByVersion(record as KubeObject),
    { op: "add", path: "/metadata/labels/status", value: "superseded" },
  ];
  const release = (await decodeRecord(kind, record))?.release;
  if (!release) return patch;
  const info = { ...(get(release, "info") as JsonObject), status: "superseded" };
  return [...patch, { op: "add", path: "/data/release", value: await packRelease(kind, { ...release, info }) }];
}

/** Null if it was accepted. A conflict means that the records have moved, so they are read again. */
export function obstacleIn(answer: Answer, what: string): Obstacle | null {
  if (answer.kind === "accepted") return null;
  const message = answer.kind === "refused" ? answer.message : answer.doubt.message;
  const isPassing = answer.kind === "refused" ? [404, 409].includes(answer.code) : answer.doubt.cause === "outage";
  // A webhook may quote the record, which is all of the release's Secrets in base64.
  return { kind: isPassing ? "wait" : "failed", reason: `${what}: ${message.replace(/[\w+/=]{100,}/g, "…")}` };
}
