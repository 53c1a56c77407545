import { conventionFor } from "../../kinds/conventions";
import { hookOf } from "../../kinds/hooks";
import { identityOf, type KubeObject } from "../../manifest/identity";
import { omit } from "../../manifest/json";
import type { Step } from "../../model/records";
import { isOver } from "../../store/outcomes";
import { findProgress, isCalled } from "../../store/progress";
import type { Context } from "../context";
import { observes, type Entry, type Wanted } from "./entry";

/** As in the API server, which leaves room for its five characters within the 63 of a label. */
const LONGEST_PREFIX = 58;

/** Why a hook is not to be planned, or null if its revision has called it. */
export async function whyNotCalled({ store }: Context, { id, wanted, previous }: Entry): Promise<string | null> {
  if (previous) return "It is a hook, and it has run for this revision.";
  const runs = !observes(wanted) && (await isCalled(store, wanted.source.name, id));
  return runs ? null : conventionFor(["hook"], wanted.manifest);
}

/**
 * Driftgate draws a generated name itself, from the hook's id, which is new in each revision. The name is then reviewed
 * with the rest, and a create that is sent again cannot make a second object.
 */
export function withHookName({ id }: Wanted, manifest: KubeObject): KubeObject {
  const { name, generateName } = manifest.metadata;
  if (name !== generateName) return manifest;
  const metadata = {
    ...omit(manifest.metadata, ["generateName"]),
    name: name.slice(0, LONGEST_PREFIX) + id.slice(0, 5),
  };
  return { ...manifest, metadata };
}

/** Charts let a hook stand in for an ordinary object until the install. That is no reason to plan the object again. */
export async function isStoodInFor(
  { store, registry }: Context,
  { wanted }: Entry,
  observed: KubeObject,
): Promise<boolean> {
  const revisionId = hookOf(observed)?.deletions.includes("succeeded") ? registry.revisionOf(wanted.source.name) : null;
  const steps = revisionId ? ((await findProgress(store, revisionId))?.steps ?? []) : [];
  const isTwin = ({ kind, object, state }: Step): boolean =>
    kind === "hook" && state !== "skipped" && object !== null && identityOf(object) === identityOf(wanted.ref);
  return steps.some(isTwin) && steps.some((step) => step.id === "cleanup-pre" && !isOver(step));
}
