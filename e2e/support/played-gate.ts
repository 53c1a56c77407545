import { onTestFinished, vi } from "vitest";
import { ADMIN } from "../../lib/auth/auth";
import { Attempt } from "../../lib/gate/attempt";
import { hold } from "../../lib/gate/hold";
import { moveFor, moveHeld } from "../../lib/gate/settle";
import { bundledShape, compareWrite, stableRefOf } from "../../lib/plan";
import { enforce } from "../../lib/review/enforce";
import { findHeld } from "../../lib/store/gated";
import { openScratchStore } from "../../lib/store/previews";
import { saveSource } from "../../lib/store/sources";

export const widget = (size, version, more = {}) => ({
  ...{ apiVersion: "example.com/v1", kind: "Widget", spec: { size } },
  metadata: { name: "web", namespace: "shop", uid: "1", resourceVersion: String(version), ...more },
});
export const growing = (version, more?) => ({
  verb: "update",
  before: widget(1, version, more),
  after: widget(2, version, more),
});
export const creating = (name, namespace = "shop") => ({
  verb: "create",
  before: null,
  after: widget(1, 0, { name, namespace }),
});

/** A gate on a store of its own, whose clock and cluster are the test's to play. It needs a fake `Date`. */
export async function gateWith(settings) {
  const store = await openScratchStore();
  onTestFinished(() => store.close());
  const source = { name: "gate", cluster: "eu", type: "gate", mode: "hold", rules: [], ...settings };
  await store.transaction((transaction) => saveSource(transaction, source));

  function attemptAt(write, requester = "operator") {
    const lane = { source: "gate", cluster: "eu", ref: stableRefOf(write), requester };
    return new Attempt(lane, write, compareWrite(write, bundledShape(write.after), []), "", store.vault);
  }
  const idsOf = async (state) => (await findHeld(store, { state })).map(({ id }) => id);
  return {
    store,
    attemptAt,
    tries: (...args) => hold({ store, origin: "", seesAll: !settings.requesters }, attemptAt(...args)),
    async approvesAll() {
      const ids = await idsOf("pending");
      await store.transaction((transaction) => enforce(transaction, ids, { vote: { by: ADMIN, override: false } }));
    },
    async seesAfter(ms, object) {
      vi.setSystemTime(Date.now() + ms);
      for (const held of await findHeld(store, {})) {
        const move = moveFor(held, object ? { kind: "found", object } : { kind: "missing" }, store.vault);
        if (move) await moveHeld(store, held, move);
      }
    },
    states: async () =>
      (await store.db.selectFrom("reconciliations").select("state").orderBy("id").execute()).map(({ state }) => state),
  };
}
