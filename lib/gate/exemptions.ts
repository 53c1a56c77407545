import { OWN_MANAGER } from "../kinds/managers";
import { fieldsPath, isWithin } from "../manifest/field-path";
import { refOf, type KubeObject } from "../manifest/identity";
import { equal, listAt, textAt, type Json } from "../manifest/json";
import { subjectOf, type Compared, type GatedWrite } from "../plan";
import { sourcesWriting } from "../store/gated";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import type { AdmissionRequest } from "./admission-review";
import type { Surroundings } from "./surroundings";

export const CLEANERS = ["namespace-controller", "generic-garbage-collector"].map(
  (name) => `system:serviceaccount:kube-system:${name}`,
);

/** A field manager's name is anyone's to claim, so it also takes Driftgate's user and a write that it has under way. */
export async function isOwnWrite(
  { reader, cluster, around }: { reader: Reader; cluster: string; around: Surroundings },
  { options, userInfo }: AdmissionRequest,
  write: GatedWrite,
): Promise<boolean> {
  const mark =
    write.verb === "delete" ? textAt(options, "preconditions", "uid") : textAt(options, "fieldManager") === OWN_MANAGER;
  if (!mark) return false;
  for (const name of await sourcesWriting(reader, cluster, refOf(subjectOf(write)))) {
    const account = (await findSource(reader, name))?.serviceAccount;
    const own = account ? `system:serviceaccount:${account.namespace}:${account.name}` : await around.username();
    if (own === userInfo.username) return true;
  }
  return false;
}

/**
 * Whether the write only finishes a deletion that has already been allowed. The cluster's state decides, since the
 * garbage collector may run under any name, and an operator may have to write before it drops its finalizer.
 */
export async function isCleanUp(
  around: Surroundings,
  requester: string,
  write: GatedWrite,
  { triggering }: Compared,
): Promise<boolean> {
  if (CLEANERS.includes(requester)) return true;
  const { before, after } = write;
  if (!before) return false;
  if (before.metadata.deletionTimestamp) return true;

  const { namespace } = refOf(before);
  const home =
    namespace && (await around.read({ apiVersion: "v1", kind: "Namespace", namespace: null, name: namespace }));
  if (home && home.kind === "found" && home.object.metadata.deletionTimestamp) return true;

  const [owners, kept] = [ownersOf(before), after ? ownersOf(after) : []];
  if (after && !triggering.every(({ path }) => isWithin(path, fieldsPath("metadata", "ownerReferences")))) return false;
  if (kept.some((owner) => !owners.some((old) => textAt(old, "uid") === textAt(owner, "uid")))) return false;
  const left = owners.filter((owner) => !kept.some((other) => equal(other, owner)));
  const gone = await Promise.all(left.map((owner) => isLeaving(around, owner, namespace, write.verb)));
  return left.length > 0 && gone.every(Boolean);
}

function ownersOf(object: KubeObject): Json[] {
  return listAt(object.metadata, "ownerReferences");
}

async function isLeaving(
  around: Surroundings,
  owner: Json,
  namespace: string | null,
  verb: GatedWrite["verb"],
): Promise<boolean> {
  const [apiVersion = "", kind = "", name = "", uid] = ["apiVersion", "kind", "name", "uid"].map((key) =>
    textAt(owner, key),
  );
  const read = await around.read({
    apiVersion,
    kind,
    name,
    namespace: (await around.isNamespaced({ apiVersion, kind })) ? namespace : null,
  });
  if (read.kind !== "found") return read.kind === "missing";
  const { metadata } = read.object;
  // Only a foreground deletion takes its dependents while the owner is still there.
  const takesAlong = verb !== "delete" || listAt(metadata, "finalizers").includes("foregroundDeletion");
  return metadata.uid !== uid || (Boolean(metadata.deletionTimestamp) && takesAlong);
}
