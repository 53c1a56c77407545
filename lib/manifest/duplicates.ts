import { describeRef, identityOf, type ObjectRef } from "./identity";
import { describeOrigin, ManifestError, type Origin } from "./origin";

/** Makes a check that throws when it is given the same object a second time. Namespaces must be resolved. */
export function duplicateCheck(): (ref: ObjectRef, origin: Origin) => void {
  const seen = new Map<string, Origin>();
  return (ref, origin) => {
    const identity = identityOf(ref);
    const first = seen.get(identity);
    if (first)
      throw new ManifestError(`${describeRef(ref)} is a duplicate of the one at ${describeOrigin(first)}.`, origin);
    seen.set(identity, origin);
  };
}
