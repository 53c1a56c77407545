import { isPerson } from "../../kinds/managers";
import { WORKLOADS } from "../../kinds/workloads";
import { printPath } from "../../manifest/field-path";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { entriesAt, get, isNumeric, textAt, type Json } from "../../manifest/json";
import { keyText } from "../../manifest/json-text";
import { listOf } from "../../text/wording";
import { triggers, writtenAround, type Change, type Difference } from "../difference";
import type { Proposal } from "../judge/judgement";
import type { Writer } from "../ownership";
import type { Impact } from "../types";
import { accessImpacts } from "./access";
import { lossImpacts } from "./loss";

/** The consequences of a write, the gravest first. They follow from the plan alone. */
export function impactsOf(
  { verdict, candidate, predicted, differences }: Proposal,
  before: KubeObject | null,
): Impact[] {
  // A dry-run create invents its addresses, so only an update's prediction can be taken at its word.
  const after = verdict === "update" ? (predicted ?? candidate) : candidate;
  const change = { verdict, kind: groupKindOf(candidate), before, after, differences };
  const ofWorkload = change.before ? [restarts, scaling] : [];
  return [lossImpacts, keptImpacts, writerImpacts, accessImpacts, serviceImpacts, ...ofWorkload].flatMap((find) =>
    find(change),
  );
}

function serviceImpacts(change: Change): Impact[] {
  const { kind, verdict, before, after } = change;
  if (kind !== "Service" || !before) return [];
  const impact = (name: Impact["kind"], field: string, read: (service: Json) => string, subject: string): Impact[] => {
    const [from, to] = [read(before), read(after)];
    const message = `${subject} changes from ${from} to ${to}.`;
    return from === to ? [] : [{ kind: name, message, paths: writtenAround(change, "spec", field) }];
  };
  const addressOf = (service: Json): string => {
    if (typeOf(service) === "ExternalName") return textAt(service, "spec", "externalName") ?? "";
    const address = textAt(service, "spec", "clusterIP");
    const isNew = !address || (service === after && verdict === "update" && typeOf(before) === "ExternalName");
    return address === "None" ? "none (headless)" : isNew ? "a newly assigned one" : address;
  };
  return [
    ...impact("service-selector", "selector", selectorOf, "Traffic moves to other pods: the selector"),
    ...impact("service-type", "type", typeOf, "The Service's type"),
    ...impact("service-address", "clusterIP", addressOf, "The Service's address"),
  ];
}

function typeOf(service: Json): string {
  return textAt(service, "spec", "type") || "ClusterIP";
}

function selectorOf(service: Json): string {
  const terms = entriesAt(service, "spec", "selector").map(([key, value]) => `${key}=${keyText(value)}`);
  return terms.sort().join(",") || "none";
}

function restarts(change: Change): Impact[] {
  const { verdict, kind, before, after } = change;
  const restart = (message: string, paths: string[]): Impact[] => [{ kind: "restart", message, paths }];
  if (kind === "Pod") {
    const images = writtenAround(change, "spec", "containers");
    if (verdict === "recreate") return restart("The pod is stopped, and a new one starts.", []);
    return images.length > 0 ? restart("Containers with a new image restart.", images) : [];
  }

  const workload = WORKLOADS[kind];
  if (!workload || (workload.hasReplicas && replicasOf(before) === 0)) return [];
  if (verdict === "recreate") {
    const outcome = kind === "Job.batch" ? "the Job runs again" : "nothing serves until new ones are ready";
    return restart(`All its pods are deleted at once, and ${outcome}.`, []);
  }
  const paths = writtenAround(change, ...workload.template);
  if (paths.length === 0 || workload.onChange !== "rolls" || replicasOf(after) === 0) return [];
  if (get(after, "spec", "paused") === true) return restart("Pods restart once the rollout is resumed.", paths);
  const strategy = textAt(after, "spec", "strategy", "type") ?? textAt(after, "spec", "updateStrategy", "type");
  if (strategy === "OnDelete") return restart("Each pod takes the change only when it is deleted.", paths);
  return restart(strategy === "Recreate" ? "Pods restart all at once." : "Pods restart in a rolling update.", paths);
}

function scaling({ kind, before, after }: Change): Impact[] {
  const [from, to] = [replicasOf(before), replicasOf(after)];
  if (!WORKLOADS[kind]?.hasReplicas || from === to) return [];
  const paths = ["spec.replicas"];
  return to === 0
    ? [{ kind: "scale-to-zero", message: `Scales from ${from} to zero: every pod stops.`, paths }]
    : [{ kind: "scale", message: `Scales ${to > from ? "up" : "down"} from ${from} to ${to}.`, paths }];
}

function replicasOf(workload: Json): number {
  const replicas = get(workload, "spec", "replicas");
  return isNumeric(replicas) ? Number(replicas) : 1;
}

function keptImpacts({ differences }: Change): Impact[] {
  const paths = pathsOf(differences.filter(({ replacesKept }) => replacesKept));
  return paths.length > 0
    ? [{ kind: "replaces-kept", message: `Replaces a kept value at ${listOf(paths)}.`, paths }]
    : [];
}

/** What the write does to the work of others. */
function writerImpacts(change: Change): Impact[] {
  const changes = change.differences.filter(triggers);
  const writers = new Set(changes.flatMap(({ writer }) => (writer && writer.role !== "ours" ? [writer] : [])));
  const overwritten = [...writers].flatMap((writer) => {
    const theirs = changes.filter((difference) => difference.writer === writer);
    if (isPerson(writer.manager, writer.role)) return [handEdit(writer, pathsOf(theirs))];
    // A controller that only filled in what the manifest left open has no reason to insist.
    const contested = theirs.filter(
      (field) => writer.subresource === "scale" || (field.class === "drifted" && !field.unselected),
    );
    return contested.length > 0 ? [fight(change, writer, pathsOf(contested))] : [];
  });
  return [...overwritten, ...deletions(change, changes)];
}

function handEdit({ manager, subresource }: Writer, paths: string[]): Impact {
  const tool = subresource === "scale" ? `${manager} scale` : manager;
  return { kind: "reverts-hand-edit", message: `Reverts a hand edit made with ${tool}.`, paths };
}

function fight({ after }: Change, { manager, subresource }: Writer, paths: string[]): Impact {
  const who = subresource === "scale" ? `An autoscaler (${manager})` : manager;
  const rule = `{match: {kind: ${after.kind}, name: ${JSON.stringify(after.metadata.name)}}, paths: ${JSON.stringify(paths)}, compare: keep}`;
  const message = `${who} set ${listOf(paths)} and will probably write it back. This rule would end that: ${rule}.`;
  return { kind: "written-back", message, paths };
}

/** Kubernetes keeps no record of who deleted a field. */
function deletions({ before }: Change, changes: readonly Difference[]): Impact[] {
  const deleted = changes.filter((field) => field.class === "drifted" && field.observed === undefined && !field.writer);
  const paths = pathsOf(deleted);
  const message = `Puts back ${before ? listOf(paths) : "the object"}, which someone deleted from the cluster.`;
  return paths.length > 0 ? [{ kind: "reverts-deletion", message, paths }] : [];
}

function pathsOf(differences: readonly Difference[]): string[] {
  return differences.map(({ path }) => printPath(path));
}
