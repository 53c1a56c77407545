import type { SHARES } from "../api/contracts/shares";
import { PARTICIPANT, refuseIf, requireRole, whyNotManageAccess } from "../model/requirement";
import type { LiveReader } from "../review/read";
import { createShare, enableShare, getShared, getSharedMember, makerOf, revokeShare } from "../review/shares";
import { getRevisionRow } from "../store/revisions";
import { withinScope } from "../store/scope";
import { getShare, listShares } from "../store/shares";
import { liveReader, type Handlers, type Services } from "./handler";
import { requireRoleForReconciliation } from "./review";

export const shareHandlers: Handlers<typeof SHARES> = {
  createShare: {
    async check({ caller, seen, body: { reconciliationId, revisionId = "" } }) {
      if (reconciliationId !== undefined)
        return requireRoleForReconciliation({ caller, seen }, PARTICIPANT, reconciliationId);
      const { cluster, source } = await getRevisionRow(seen, revisionId);
      requireRole(caller, PARTICIPANT, { cluster, source });
    },
    async run({ store, caller, body, origin }) {
      const { token, ...share } = await createShare(store, caller, body);
      return { ...share, url: `${origin}/share/${token}` };
    },
  },
  listShares: { run: ({ seen, query }) => listShares(seen, query) },
  revokeShare: {
    async check({ caller, seen, params }) {
      const { person, source, reconciliationId, revisionId } = await getShare(seen, params.id);
      if (person === caller.person) return;
      if (reconciliationId !== null) return requireRoleForReconciliation({ caller, seen }, "admin", reconciliationId);
      const { cluster } = await getRevisionRow(seen, revisionId ?? "");
      requireRole(caller, "admin", { cluster, source, namespace: null });
    },
    run: ({ store, caller, params }) => revokeShare(store, caller, params.id),
  },
  enableShare: {
    check: ({ caller }) => refuseIf(whyNotManageAccess(caller)),
    run: ({ store, caller, params }) => enableShare(store, caller, params.id),
  },

  // The token is the whole authority. Unknown, expired and revoked ones fail alike, with `not-found`.
  getShared: {
    run: async ({ params: { token }, ...services }) => getShared(await seenThrough(services, token), token),
  },
  getSharedMember: {
    run: async ({ params: { token, id }, ...services }) =>
      getSharedMember(await seenThrough(services, token), token, id),
  },
};

/** A link shows no more than its maker may still see. */
async function seenThrough(services: Services, token: string): Promise<LiveReader> {
  const { person, grants } = await makerOf(services.store, token);
  return withinScope(liveReader(services), await services.auth.stillHeld(person, grants));
}
