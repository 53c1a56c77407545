import type { WRITERS } from "../api/contracts/writers";
import { roleOf } from "../kinds/managers";
import { ApiError } from "../model/error";
import { refuseIf } from "../model/requirement";
import { whyNotMarkWriters } from "../model/source-rights";
import { listWriters, markWriter } from "../store/writers";
import type { Handlers } from "./handler";

const UNSEEN = { objects: [], objectCount: 0, firstSeenAt: null, markedBy: null, markedAt: null };

export const writerHandlers: Handlers<typeof WRITERS> = {
  listWriters: { run: async ({ seen, query }) => ({ items: await listWriters(seen, query) }) },
  markWriter: {
    check: ({ caller }) => refuseIf(whyNotMarkWriters(caller)),
    async run({ store, caller, params: { manager }, body: { state } }) {
      if (state !== "new" && roleOf({ manager, operation: "Apply", subresource: "" }, []) === "ours")
        throw new ApiError("invalid-request", `${manager} deploys manifests, so it takes no mark.`);
      await store.transaction((transaction) => markWriter(transaction, manager, state, caller));
      const [writer] = await listWriters(store, { manager });
      return writer ?? { manager, state, ...UNSEEN };
    },
  },
};
