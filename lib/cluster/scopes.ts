import { EVERYWHERE, keyOfScope, type Scope } from "./resource";

/** Up to this many objects are watched by name, and up to this many namespaces one by one. */
const FEW = 4;
/** Where RBAC allows nothing wider. Past this, objects are polled, since each watch holds a connection. */
const MOST_BY_NAME = 32;

/**
 * Chooses which scope watches each object of one resource, or null for an object that must be polled. A scope that
 * is running is never given up for a narrower one, so objects that come and go cost no lists.
 */
export function scopeChooser(
  objects: readonly Scope[],
  running: ReadonlyMap<string, unknown>,
  denied: ReadonlySet<string>,
): (object: Scope) => Scope | null {
  const namespaces = new Set(objects.map(({ namespace }) => namespace));

  const allowed = (scope: Scope): boolean => !denied.has(keyOfScope(scope));
  const suits = (scope: Scope, worthwhile: boolean): boolean =>
    allowed(scope) && (worthwhile || running.has(keyOfScope(scope)));
  if (suits(EVERYWHERE, namespaces.size > FEW)) return () => EVERYWHERE;

  return ({ namespace, name }) => {
    if (suits({ namespace, name: null }, objects.length > FEW)) return { namespace, name: null };
    return suits({ namespace, name }, objects.length <= MOST_BY_NAME) ? { namespace, name } : null;
  };
}
