import { refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { generatedName } from "./allocated";

/** What a request would do to one object. Holds Secret values. */
export type GatedWrite =
  | { verb: "create"; before: null; after: KubeObject }
  /** `blind`: it is a Secret whose values the requester may not read. */
  | { verb: "update"; before: KubeObject; after: KubeObject; blind?: boolean }
  | { verb: "delete"; before: KubeObject; after: null; propagation: string };

export function subjectOf(write: GatedWrite): KubeObject {
  return write.verb === "delete" ? write.before : write.after;
}

/** The same at every try, which a generated name is not. */
export function stableRefOf(write: GatedWrite): ObjectRef {
  const ref = refOf(subjectOf(write));
  return write.verb === "create" ? { ...ref, name: generatedName(write.after) ?? ref.name } : ref;
}
