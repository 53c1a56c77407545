import type { Identity } from "../api/contract";
import type { Facade } from "../api/facade";
import { OPERATIONS, type Route } from "../api/operations";
import { requireRole, type Requirement } from "../api/requirement";

type Method = (...args: never[]) => unknown;

/** The facade's methods that act for a caller. */
type Guarded = {
  [Name in keyof Facade]: Facade[Name] extends (...args: infer Args) => unknown
    ? Args extends [Identity, ...unknown[]]
      ? Name
      : never
    : never;
}[keyof Facade];

type ClosedRoute = { [R in Route]: (typeof OPERATIONS)[R]["role"] extends Requirement ? R : never }[Route];

interface Guard<Call extends Method> {
  /** The caller must hold this operation's role somewhere. */
  route: ClosedRoute;
  /** Throws unless they also hold it for what the call is about. */
  check?: (...args: Parameters<Call>) => unknown;
  /** For a call that may go ahead in part, or whose answer may be shown in part. */
  around?: (call: Call, ...args: Parameters<Call>) => ReturnType<Call>;
}

/** A method that takes a caller does not compile until it has its entry. */
export type Guards = { [Name in Guarded]: Guard<Facade[Name]> };

/** Pages call the facade directly, so this is where roles are enforced. */
export function guarded(facade: Facade, guards: Guards): Facade {
  type Call = (caller: Identity, ...rest: unknown[]) => unknown;
  const methods = Object.entries(guards as unknown as Record<Guarded, Guard<Call>>).map(([name, guard]) => {
    const call = (facade as unknown as Record<Guarded, Call>)[name as Guarded].bind(facade);
    const checked: Call = async (caller, ...rest) => {
      requireRole(caller, OPERATIONS[guard.route].role);
      await guard.check?.(caller, ...rest);
      return guard.around ? guard.around(call, caller, ...rest) : call(caller, ...rest);
    };
    return [name, checked] as const;
  });
  return { ...facade, ...Object.fromEntries(methods) };
}
