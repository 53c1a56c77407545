import type { Cluster } from "../../cluster/cluster";
import { healthOf } from "../../kinds/health";
import { maskText } from "../../manifest/credential-text";
import { groupKindOf, refOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { entriesAt, isObject, listAt, textAt, type Json } from "../../manifest/json";
import { provenanceOf } from "../../manifest/provenance";
import { mayBeSecret, scrubberByLine } from "../../manifest/secret";
import type { HookReport, ServiceAccount } from "../../model/records";
import { shorten } from "../../text/wording";
import type { Context } from "../context";
import { uidOf } from "../queue/situation";

const MOST_PODS = 3;
const MOST_EVENTS = 20;
const LAST_LINES = 50;
const MOST_BYTES = 256 * 1024;
const LONGEST_LINE = 2000;
/** An Event has its time in whole seconds, and by another clock. */
const CLOCK_SLACK_MS = 2000;
/** The API server keeps Events for an hour, unless it is told otherwise. */
const EVENTS_KEPT_MS = 30 * 60 * 1000;

interface Run {
  source: string;
  account?: ServiceAccount | undefined;
  object: KubeObject;
}

/** What a failed hook has to say, with `hidden`, which takes the source's Secret values out of a text. Never rejects. */
export async function reportOn(
  context: Context,
  run: Run,
  live: KubeObject | null,
): Promise<{ report: HookReport; hidden: (text: string) => string }> {
  const cluster = context.cluster.actingAs(run.account);
  const problems: string[] = [];
  const secrets = await secretsNear(context, cluster, run);
  const scrub = scrubberByLine(secrets.found);
  const hidden = (text: string): string => shorten(maskText(scrub(text)), LONGEST_LINE);
  const list = async (what: string, path: string): Promise<Json[]> => {
    const reply = await cluster.get(path);
    if (reply.kind === "failure") problems.push(`Its ${what} could not be read: ${reply.message}`);
    return reply.kind === "success" ? listAt(reply.body, "items") : [];
  };

  const pods = live ? await podsOf(live, list) : [];
  const events = [];
  for (const object of new Set(live ? [live, ...pods] : []))
    events.push(...(await list("events", eventsPath(refOf(object), uidOf(object)))));
  const logs: HookReport["logs"] = [];
  if (secrets.unread !== null && pods.length > 0)
    problems.push(`Its log is not shown, since it may hold a Secret that could not be read: ${secrets.unread}`);
  for (const pod of secrets.unread === null ? pods : []) {
    for (const container of containersOf(pod)) {
      const read = await lastLines(cluster, refOf(pod), container);
      if (typeof read === "string")
        problems.push(`The log of ${pod.metadata.name} (${container}) could not be read: ${read}`);
      else if (read.length === 0 && !textAt(pod, "spec", "nodeName")) {
        problems.push(`${pod.metadata.name} has no log, since it was not scheduled on a node.`);
        break;
      } else logs.push({ pod: pod.metadata.name, container, lines: read.map(hidden) });
    }
  }

  const conditions = live ? healthOf(live).conditions : [];
  const report: HookReport = {
    name: run.object.metadata.name,
    at: new Date().toISOString(),
    conditions: conditions.map((each) => ({ ...each, ...(each.message && { message: hidden(each.message) }) })),
    events: events
      .map((event) => ({
        object: ["kind", "name"].map((key) => textAt(event, "involvedObject", key)).join(" "),
        type: textAt(event, "type") ?? "",
        reason: hidden(textAt(event, "reason") ?? ""),
        message: hidden(textAt(event, "message") ?? ""),
        at: textAt(event, "lastTimestamp") ?? textAt(event, "metadata", "creationTimestamp") ?? "",
      }))
      .sort((a, b) => a.at.localeCompare(b.at))
      .slice(-MOST_EVENTS),
    logs,
    problems: problems.map(hidden),
  };
  return { report, hidden };
}

/** The newest few. */
async function podsOf(live: KubeObject, list: (what: string, path: string) => Promise<Json[]>): Promise<KubeObject[]> {
  if (groupKindOf(live) === "Pod") return [live];
  const labels = groupKindOf(live) === "Job.batch" ? entriesAt(live, "spec", "selector", "matchLabels") : [];
  if (labels.length === 0) return [];
  const labelSelector = labels.map(([key, value]) => `${key}=${textAt(value) ?? ""}`).join();
  const items = await list("pods", `${pathIn(refOf(live))}/pods?${new URLSearchParams({ labelSelector }).toString()}`);
  const born = (pod: Json): string => textAt(pod, "metadata", "creationTimestamp") ?? "";
  return items
    .filter(isObject)
    .sort((a, b) => born(b).localeCompare(born(a)))
    .slice(0, MOST_PODS)
    .map((pod) => ({ ...pod, apiVersion: "v1", kind: "Pod" }) as unknown as KubeObject);
}

function containersOf(pod: KubeObject): string[] {
  return ["initContainers", "containers"]
    .flatMap((key) => listAt(pod, "spec", key))
    .flatMap((it) => textAt(it, "name") ?? []);
}

/** The lines, or why there are none. */
async function lastLines(cluster: Cluster, pod: ObjectRef, container: string): Promise<string[] | string> {
  const query = new URLSearchParams({ container, tailLines: String(LAST_LINES), limitBytes: String(MOST_BYTES) });
  const read = await cluster.text(`${pathIn(pod)}/pods/${encodeURIComponent(pod.name)}/log?${query.toString()}`);
  if (read.kind === "failure") return read.message;
  const lines = read.text.split(/\r?\n/);
  // The limit may have cut a Secret's value in two, which would then not be recognised.
  if (lines.at(-1) === "" || Buffer.byteLength(read.text) >= MOST_BYTES) lines.pop();
  return lines;
}

/** The source's Secrets as they are desired, were, and are live, and any other that the hook names and that may be read. */
async function secretsNear(
  { registry }: Context,
  cluster: Cluster,
  { source, object }: Run,
): Promise<{ found: KubeObject[]; unread: string | null }> {
  const found = [object];
  let unread = null;
  for (const entry of registry.inSource(source)) {
    const { manifest } = entry.wanted;
    if (!mayBeSecret(manifest) && !provenanceOf(manifest).secret) continue;
    const read = await entry.readWatched();
    if (read?.kind === "failed") unread = read.message;
    found.push(
      manifest,
      ...(entry.previous ? [entry.previous.manifest] : []),
      ...(read?.kind === "found" ? [read.object] : []),
    );
  }
  for (const name of new Set(secretNamesIn(object))) {
    const read = await cluster.read({ apiVersion: "v1", kind: "Secret", namespace: refOf(object).namespace, name });
    if (read.kind === "found") found.push(read.object);
  }
  return { found, unread };
}

function secretNamesIn(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(secretNamesIn);
  return entriesAt(value).flatMap(([key, child]) => {
    if (key === "secretName") return textAt(child) ?? [];
    const name = ["secretKeyRef", "secretRef", "secret"].includes(key) ? textAt(child, "name") : undefined;
    return name ?? secretNamesIn(child);
  });
}

/** For a Job that is gone. Its controller's Events outlast it. */
export async function hasCompletedByEvents(cluster: Cluster, ref: ObjectRef, uid: string): Promise<boolean> {
  const reply = await cluster.get(eventsPath(ref, uid));
  return (
    reply.kind === "success" && listAt(reply.body, "items").some((event) => textAt(event, "reason") === "Completed")
  );
}

/** The uid of a Job of this name that was created and has gone again. Null if none was, and undefined if nobody can tell. */
export async function uidByEvents(
  cluster: Cluster,
  ref: ObjectRef,
  { old, sentAt }: { old?: string | undefined; sentAt: number },
): Promise<string | null | undefined> {
  const fieldSelector = `involvedObject.kind=${ref.kind},involvedObject.name=${ref.name},reason=SuccessfulCreate`;
  const reply = await cluster.get(`${pathIn(ref)}/events?${new URLSearchParams({ fieldSelector }).toString()}`);
  if (reply.kind === "failure") return undefined;
  const isRecent = (event: Json): boolean =>
    Date.parse(textAt(event, "metadata", "creationTimestamp") ?? "") >= sentAt - CLOCK_SLACK_MS;
  const uids = listAt(reply.body, "items")
    .filter(isRecent)
    .map((event) => textAt(event, "involvedObject", "uid"));
  return uids.findLast((uid) => uid !== old) ?? (Date.now() - sentAt < EVENTS_KEPT_MS ? null : undefined);
}

function eventsPath(ref: ObjectRef, uid: string): string {
  return `${pathIn(ref)}/events?${new URLSearchParams({ fieldSelector: `involvedObject.uid=${uid}` }).toString()}`;
}

/** Kubernetes keeps the events of cluster-scoped objects in `default`. */
function pathIn({ namespace }: ObjectRef): string {
  return `/api/v1/namespaces/${encodeURIComponent(namespace ?? "default")}`;
}
