import { groupOf } from "../manifest/identity";
import { pause } from "./pause";
import { keyOfScope, type Resource, type Scope } from "./resource";
import type { RightsChecker } from "./rights";

/** The gap between questions about a denied scope doubles from the first to the last. */
const FIRST_MS = 2_000;
const LAST_MS = 60_000;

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
