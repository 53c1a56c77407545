import { sessionCookie } from "../api/credentials";
import type { ACCESS } from "../api/contracts/access";
import { removePerson } from "../auth/people";
import { createToken, enableToken, revokeToken, tokensOf, withGrants } from "../auth/tokens";
import { refuseIf, whyNotManageAccess } from "../model/requirement";
import { listPeople } from "../store/people";
import type { Handlers } from "./handler";

export const accessHandlers: Handlers<typeof ACCESS> = {
  signIn: {
    async run({ auth, body, credentials, origin, responseHeaders }) {
      const { session, expiresAt } = await auth.signIn(body.token, credentials.address);
      responseHeaders.set("set-cookie", sessionCookie(origin, session, expiresAt));
      return { expiresAt: expiresAt.toISOString() };
    },
  },
  signOut: {
    async run({ auth, credentials, origin, responseHeaders }) {
      if (credentials.session !== undefined) await auth.signOut(credentials.session);
      responseHeaders.set("set-cookie", sessionCookie(origin, "", new Date(0)));
    },
  },
  getMe: { run: ({ caller }) => caller },

  listTokens: { run: ({ store, auth, caller, query }) => tokensOf(store, auth, caller, query) },
  createToken: { run: ({ store, caller, body }) => createToken(store, caller, body) },
  revokeToken: { run: ({ store, caller, params }) => revokeToken(store, caller, params.id) },
  enableToken: {
    check: ({ caller }) => refuseIf(whyNotManageAccess(caller)),
    run: async ({ store, auth, caller, params }) => withGrants(auth, await enableToken(store, caller, params.id)),
  },

  listPeople: {
    check: ({ caller }) => refuseIf(whyNotManageAccess(caller)),
    run: ({ store, query }) => listPeople(store, query),
  },
  removePerson: {
    check: ({ caller }) => refuseIf(whyNotManageAccess(caller)),
    run: ({ store, caller, body }) => removePerson(store, caller, body.person),
  },
};
