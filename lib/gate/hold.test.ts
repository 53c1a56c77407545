import { describe, expect, test, vi } from "vitest";
import { creating, gateWith, growing, widget } from "../../e2e/support/played-gate";
import { reconciliationQuerySchema } from "../model/records";
import { listReconciliations } from "../store/reconciliations";
import { withinScope } from "../store/scope";
import { findSource } from "../store/sources";
import { ABANDONED_MS, IN_FLIGHT_MS } from "./settle";

// One clock for all the tests, since ids never go back in time.
vi.useFakeTimers({ toFake: ["Date"] });

const SEES_ALL = { failurePolicy: "Fail" };
const CHOSEN = { failurePolicy: "Fail", requesters: ["operator"] };
const LENIENT = { failurePolicy: "Ignore" };

describe("an admitted write that the object does not show", () => {
  async function admitted(settings, write) {
    const gate = await gateWith(settings);
    expect((await gate.tries(write)).allowed).toBe(false);
    await gate.approvesAll();
    expect((await gate.tries(write)).allowed).toBe(true);
    return gate;
  }
  const [old, bumped] = [{ generation: 4 }, { generation: 6 }];

  test.for([
    ["the version is the same", CHOSEN, growing(10), widget(1, 10)],
    ["the generation is the same", CHOSEN, growing(10, old), widget(1, 12, old)],
    ["no undoing could have got past the gate", SEES_ALL, growing(10), widget(1, 12)],
    ["no delete could have got past the gate", SEES_ALL, creating("web"), null],
  ])("keeps its approval if %s", async ([, settings, write, live]) => {
    const gate = await admitted(settings, write);
    await gate.seesAfter(IN_FLIGHT_MS + 1, live);
    expect(await gate.states()).toEqual(["approved"]);
  });

  test.for([
    ["another requester may have undone it", CHOSEN, growing(10), widget(1, 12)],
    ["the generation has moved", CHOSEN, growing(10, old), widget(1, 12, bumped)],
    ["another requester may have deleted it", CHOSEN, creating("web"), null],
    ["it may have been undone during an outage", LENIENT, growing(10), widget(1, 12)],
  ])("needs another approval if %s", async ([, settings, write, live]) => {
    const gate = await admitted(settings, write);
    await gate.seesAfter(IN_FLIGHT_MS + 1, live);
    expect((await gate.tries({ ...write, before: live })).allowed).toBe(false);
    expect(await gate.states()).toEqual(["superseded", "pending"]);
  });

  test("is put up for review again at once, if its repeat could be a second write", async () => {
    const gate = await admitted(CHOSEN, growing(10));
    expect((await gate.tries(growing(12))).message).toContain("once it is approved");
    expect(await gate.states()).toEqual(["superseded", "pending"]);
  });

  test("is admitted again after a conflict with status, also when it scales", async () => {
    const gate = await admitted(CHOSEN, growing(10, old));
    expect((await gate.tries(growing(11, old))).allowed).toBe(true);
    expect(await gate.states()).toEqual(["applying"]);
  });
});

test("an approved create with a generated name waits for its turn among others with that prefix", async () => {
  const gate = await gateWith(SEES_ALL);
  const onNode = (node) => ({
    ...creating(""),
    after: widget(node, 0, { generateName: "agent-", name: "agent-abcde" }),
  });
  await gate.tries(onNode(1));
  await gate.approvesAll();
  expect((await gate.tries(onNode(2))).message).toContain("goes first");
  expect((await gate.tries(onNode(1))).allowed).toBe(true);
  await gate.seesAfter(0, onNode(1).after);

  await gate.tries(onNode(2));
  await gate.approvesAll();
  await gate.seesAfter(20 * 60_000, null);
  await gate.tries(onNode(3));
  expect(await gate.states()).toEqual(["applied", "superseded", "pending"]);
});

test("a digest does not tell whether two requesters sent the same Secret", async () => {
  const { attemptAt } = await gateWith(SEES_ALL);
  const after = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "db", namespace: "shop" },
    data: { pin: "MQ==" },
  };
  const digestOf = (requester) => attemptAt({ verb: "create", before: null, after }, requester).digest.digest;
  expect(digestOf("ann")).toBe(digestOf("ann"));
  expect(digestOf("ann")).not.toBe(digestOf("bob"));
});

test("a held write is withdrawn after a week, and the next try opens another", async () => {
  const gate = await gateWith(SEES_ALL);
  await gate.tries(growing(10));
  await gate.approvesAll();
  await gate.seesAfter(ABANDONED_MS, widget(1, 10));
  expect(await gate.states()).toEqual(["approved"]);
  await gate.seesAfter(1, widget(1, 10));
  await gate.tries(growing(10));
  expect(await gate.states()).toEqual(["withdrawn", "pending"]);
});

test("a viewer of one namespace sees only the writes held there", async () => {
  const { store, tries } = await gateWith(SEES_ALL);
  for (const namespace of ["shop", "bank"]) await tries(creating("web", namespace));
  const viewerOf = (namespace) => withinScope(store, [{ role: "viewer", namespaces: [namespace] }]);
  const { items } = await listReconciliations(viewerOf("shop"), reconciliationQuerySchema.parse({}));
  expect(items.map(({ object }) => object.namespace)).toEqual(["shop"]);
  expect(await findSource(viewerOf("elsewhere"), "gate")).toBeUndefined();
});
