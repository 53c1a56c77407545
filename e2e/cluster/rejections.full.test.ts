import { expect, test } from "vitest";
import { declarePolicies } from "../../lib/review/enforce";
import { policySchema } from "../../lib/model/records";
import { configMap, inNamespace, startTestEngine } from "../support/engine";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();

/** An installed object, whose change to `limit: 99` has been rejected. */
async function rejectedOnce(objectOf = (data) => configMap("settings", data)) {
  const namespace = await cluster.namespace();
  const engine = await startTestEngine({ kubeconfig: cluster.kubeconfig, namespace });
  const push = async (limit, colour) => {
    await engine.push([objectOf({ limit, colour })]);
    return (await engine.object("settings")).reconciliationId && engine.open("settings");
  };
  await push("1", "red");
  await engine.apply("settings");
  const first = await engine.decide("reject", await push("99", "red"), undefined, { comment: "Too high" });
  return { namespace, engine, push, first };
}

test("a refused value is flagged whenever it comes back, until an approval has written it", async () => {
  const { engine, push, first } = await rejectedOnce();
  const told = [{ reconciliationId: first.id, by: "tester", comment: "Too high", paths: ["data.limit"] }];
  expect(await push("99", "blue")).toMatchObject({ state: "pending", rejections: told });
  expect((await push("5", "blue")).rejections).toBeUndefined();
  await engine.apply("settings");

  await declarePolicies(engine.store, [policySchema.parse({ name: "all", automatic: true })]);
  expect(await push("99", "green")).toMatchObject({ state: "pending", rejections: told });
  await declarePolicies(engine.store, []);
  await engine.apply("settings");
  await push("5", "green");
  await engine.apply("settings");
  expect((await push("99", "green")).rejections).toBeUndefined();
});

test("the identical change stays rejected after another, or after a revert, until it is reopened", async () => {
  const { engine, push } = await rejectedOnce();
  await push("99", "blue");
  expect(await push("99", "red")).toMatchObject({ state: "rejected", rejections: [{ identical: true }] });
  expect(await push("1", "red")).toBeNull();
  const back = await push("99", "red");
  expect(back.state).toBe("rejected");

  await engine.decide("reopen", back);
  await push("1", "red");
  const fresh = await push("99", "red");
  expect([fresh.state, fresh.rejections]).toEqual(["pending", undefined]);
});

test("a Secret's refused value is told from another, although both are masked", async () => {
  const secret = (stringData) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "settings" }, stringData });
  const { push } = await rejectedOnce(secret);
  expect((await push("99", "blue")).rejections).toMatchObject([{ paths: ["data.limit"] }]);
  expect((await push("98", "blue")).rejections).toBeUndefined();
});

test("refusing to put a hand edit back lasts only as long as that drift", async () => {
  const { namespace, engine, push } = await rejectedOnce();
  await push("1", "red");
  async function edit(data, fields) {
    const object = inNamespace(namespace, configMap("settings"));
    await cluster.admin.patch(object, "merge", { data }, { manager: "kubectl-edit" });
    await engine.untilObject("settings", ({ plan }) => plan.fields.filter((field) => field.triggers).length === fields);
    return fields > 0 && engine.open("settings");
  }
  await engine.decide("reject", await edit({ limit: "7" }, 1));
  expect((await edit({ colour: "blue" }, 2)).rejections).toMatchObject([{ paths: ["data.limit"] }]);
  await edit({ limit: "1", colour: "red" }, 0);
  const later = await edit({ limit: "7" }, 1);
  expect([later.state, later.rejections]).toEqual(["pending", undefined]);
});
