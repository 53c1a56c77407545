import type { Cluster } from "../../cluster/cluster";
import { refOf, type KubeObject, type ObjectRef } from "../../manifest/identity";
import { equal } from "../../manifest/json";
import type { PatchOperation } from "../../manifest/patch";
import { handBackPatch } from "../../plan";
import type { Answer } from "../../plan/types";

/** To whom the fields go, and the manifest that says which. */
interface Handover {
  manager: string;
  manifest: KubeObject;
}

export type HandedBack =
  | { kind: "done" }
  /** It may work later. */
  | { kind: "wait"; message: string }
  | { kind: "refused"; answer: Exclude<Answer, { kind: "accepted" }> };

const TRIES = 5;

/**
 * Gives what Driftgate owns of an object to its deployer, whose next server-side apply would otherwise conflict with it.
 * It changes no value, and can be called any number of times. `written` spares the first read.
 */
export async function handBack(
  cluster: Cluster,
  ref: ObjectRef,
  { manager, manifest }: Handover,
  written?: KubeObject | null,
): Promise<HandedBack> {
  let refused: { patch: PatchOperation[]; answer: Extract<Answer, { kind: "refused" }> } | undefined;
  for (let tries = 0; tries < TRIES; tries++) {
    const read = tries === 0 && written ? ({ kind: "found", object: written } as const) : await cluster.read(ref);
    if (read.kind === "failed") return { kind: "wait", message: read.message };
    if (read.kind === "missing") return { kind: "done" };
    const patch = handBackPatch(read.object, manifest, manager);
    if (patch.length === 0) return { kind: "done" };
    // With the same guard as before, it was not the guard that failed.
    if (refused && equal(refused.patch, patch)) return { kind: "refused", answer: refused.answer };

    const answer = await cluster.patch(refOf(read.object), patch, { dryRun: false });
    if (answer.kind === "accepted") return { kind: "done" };
    if (answer.kind === "unavailable")
      return answer.doubt.cause === "outage"
        ? { kind: "wait", message: answer.doubt.message }
        : { kind: "refused", answer };
    refused = answer.code === 409 ? undefined : { patch, answer };
  }
  return { kind: "wait", message: "The object keeps changing." };
}
