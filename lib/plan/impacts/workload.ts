import { WORKLOADS } from "../../kinds/workloads";
import { get, isNumeric, textAt, type Json } from "../../manifest/json";
import type { Impact } from "../plan";
import { writtenAround, type Change } from "./change";

export function workloadImpacts(change: Change): Impact[] {
  return change.before ? [...restarts(change), ...scaling(change)] : [];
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
