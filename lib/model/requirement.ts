import { ApiError } from "./error";
import { mayEverywhere, maySomewhere, type Target } from "./may";
import type { Identity, Role } from "./records";

/** A role, or any one of several. */
export type Requirement = Role | readonly Role[];

/** Those who take part in a change. A viewer only reads. */
export const PARTICIPANT = ["submitter", "approver"] as const;

/** Why the caller may not do what needs this role there, or null if they may. The server and the buttons share it. */
export function whyForbidden(
  caller: Pick<Identity, "grants">,
  needed: Requirement,
  where: Partial<Target> = {},
): string | null {
  const roles = [needed].flat();
  if (roles.some((role) => maySomewhere(caller, role, where))) return null;
  return `This needs the ${roles.join(" or ")} role${placeOf(where)}.`;
}

/** Other people's tokens, links and sessions reach anywhere, so only an admin of everything may restore or end them. */
export function whyNotManageAccess(caller: Pick<Identity, "grants">): string | null {
  return mayEverywhere(caller, "admin") ? null : "This needs the admin role with no limit.";
}

export function requireRole(caller: Pick<Identity, "grants">, needed: Requirement, where?: Partial<Target>): void {
  refuseIf(whyForbidden(caller, needed, where));
}

export function refuseIf(reason: string | null): void {
  if (reason !== null) throw new ApiError("forbidden", reason);
}

function placeOf({ source, namespace }: Partial<Target>): string {
  const inSource = source === undefined ? "" : ` for the source ${source}`;
  if (namespace === undefined) return inSource;
  return namespace === null ? `${inSource}, with no limit on namespaces` : `${inSource} in the namespace ${namespace}`;
}
