import { expect, test } from "vitest";
import { gateWith, growing, widget } from "../../e2e/support/played-gate";
import { ADMIN } from "../auth/auth";
import { decide } from "../review/decide";
import { findHeld } from "../store/gated";
import { getReconciliation } from "../store/reconciliations";

test("a rejected write that returns after its requester has tried another is put up with who refused it", async () => {
  const { store, tries } = await gateWith({});
  const held = async () => getReconciliation(store, (await findHeld(store, {}))[0].id);
  await tries(growing(1));
  const { id, digest } = await held();
  await decide(store, ADMIN, id, "reject", { digest, comment: "Too large" });
  expect((await tries(growing(1))).message).toContain("It was rejected");

  await tries({ ...growing(1), after: widget(3, 1) });
  expect((await held()).rejections).toBeUndefined();
  expect((await tries(growing(1))).allowed).toBe(false);
  expect((await held()).rejections).toMatchObject([{ by: ADMIN.name, comment: "Too large", paths: ["spec.size"] }]);
});
