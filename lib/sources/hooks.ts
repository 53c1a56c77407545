import { identityOf } from "../manifest/identity";
import type { Manifest } from "../manifest/parse";
import { conventionFor } from "../plan/conventions";
import { placeOf } from "./placement";

/**
 * Charts give a hook the name of another hook, or of an ordinary object that it stands in for until the install. No hook
 * is written, so that is no duplicate: the ordinary object stays, or else the first hook.
 */
export function withoutRepeatedHooks(manifests: readonly Manifest[], namespace?: string): Manifest[] {
  const hooks = new Set(manifests.filter(({ object }) => conventionFor(["hook"], object) !== null));
  if (hooks.size === 0) return [...manifests];
  const keyOf = ({ object }: Manifest): string => identityOf(placeOf(object, namespace, true));
  const taken = new Set(manifests.filter((manifest) => !hooks.has(manifest)).map(keyOf));
  return manifests.filter((manifest) => {
    if (!hooks.has(manifest)) return true;
    const isFirst = !taken.has(keyOf(manifest));
    taken.add(keyOf(manifest));
    return isFirst;
  });
}
