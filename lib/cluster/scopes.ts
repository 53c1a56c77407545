import { pause } from "../async/pause";
import { groupOf } from "../manifest/identity";
import { EVERYWHERE, keyOfScope, type Resource, type Scope } from "./resource";
import type { RightsChecker } from "./rights";

/** Where RBAC allows nothing wider. Past this, objects are polled, since each watch holds a connection. */
const MOST_BY_NAME = 32;

/** The gap between questions about a denied scope doubles from the first to the last. */
const FIRST_MS = 2_000;
const LAST_MS = 60_000;

/**
 * Chooses which scope watches each object of one resource, or null for an object that must be polled. It is the
 * narrowest that covers them all, so that a kind takes one connection. A scope that is running is never given up for a
 * narrower one, so objects that come and go cost no lists.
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
  if (suits(EVERYWHERE, namespaces.size > 1)) return () => EVERYWHERE;

  return ({ namespace, name }) => {
    if (suits({ namespace, name: null }, objects.length > 1)) return { namespace, name: null };
    return suits({ namespace, name }, objects.length <= MOST_BY_NAME) ? { namespace, name } : null;
  };
}

/** The scopes of one resource that may not be watched, until RBAC says that they may. */
export class Denials {
  readonly keys = new Set<string>();
  /** Outlasts a denial, or a scope that RBAC allows and something else refuses would be tried every few seconds. */
  private readonly gaps = new Map<string, number>();

  constructor(
    private readonly rightsTo: RightsChecker,
    private readonly closed: AbortSignal,
  ) {}

  /** Resolves when the denial ends. It asks about rights, since trying again would end the watches that stand in. */
  async hold(resource: Resource, scope: Scope, isWanted: () => boolean): Promise<void> {
    const key = keyOfScope(scope);
    const action = { ...scope, group: groupOf(resource.apiVersion), resource: resource.plural };
    const may = async (verb: string): Promise<boolean> => (await this.rightsTo({ ...action, verb })) === "allowed";
    this.keys.add(key);
    do {
      const gap = this.gaps.get(key) ?? FIRST_MS;
      this.gaps.set(key, Math.min(2 * gap, LAST_MS));
      await pause(gap, this.closed);
    } while (isWanted() && !((await may("watch")) && (await may("list"))));
    this.keys.delete(key);
  }

  /** The scope is watched again. */
  forget(scope: Scope): void {
    this.gaps.delete(keyOfScope(scope));
  }
}
