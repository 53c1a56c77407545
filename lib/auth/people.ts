import type { AccessSettings } from "../config/access";
import { ApiError } from "../model/error";
import { ADMIN_PERSON } from "../model/may";
import type { Identity, Removal } from "../model/records";
import { recheckApprovals } from "../review/enforce";
import { revokeShares } from "../review/shares";
import { appendAudit } from "../store/audit";
import { declare, declareIssuer } from "../store/declarations";
import { findPerson, noteRemoval, removeSessionsOf } from "../store/people";
import type { Store } from "../store/store";
import { revokeTokens } from "../store/tokens";
import { plural } from "../text/wording";

/** Puts the configuration's provider and roles in force, for the approvals that were given under earlier ones too. */
export function declareAccess(store: Store, { oidc, roles }: Pick<AccessSettings, "oidc" | "roles">): Promise<void> {
  return store.transaction(async (transaction) => {
    await declare(transaction, "roles", roles);
    await declareIssuer(transaction, oidc?.issuer);
    await recheckApprovals(transaction);
  });
}

/** Ends all that someone holds. Whether they may sign in again is for the provider and the roles to say. */
export function removePerson(store: Store, by: Identity, person: string): Promise<Removal> {
  return store.transaction(async (transaction) => {
    const name = person === ADMIN_PERSON ? "the admin token" : (await findPerson(transaction, person))?.name;
    if (name === undefined) throw new ApiError("not-found", "No such person has signed in.");
    await noteRemoval(transaction, person);
    const ended: Removal = {
      sessions: await removeSessionsOf(transaction, person),
      tokens: await revokeTokens(transaction, { person }),
      links: await revokeShares(transaction, by, { person }),
      approvals: await recheckApprovals(transaction, person),
    };
    const counts = [
      plural(ended.sessions, "session"),
      plural(ended.tokens, "token"),
      plural(ended.links, "link"),
      plural(ended.approvals, "approval"),
    ];
    await appendAudit(transaction, {
      type: "person-removed",
      by,
      summary: `Ended all that ${name} held`,
      message: `${person}: ${counts.join(", ")}`,
    });
    return ended;
  });
}
