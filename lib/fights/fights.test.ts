import { describe, expect, onTestFinished, test } from "vitest";
import { fightQuerySchema, fightSchema } from "../model/records";
import { MOST_FIGHT_ROWS } from "../store/fights";
import { openScratchStore } from "../store/previews";
import { withinScope } from "../store/scope";
import { removeSource } from "../store/sources";
import { NO_COURSE, whenDue, withEvidence } from "./course";
import { MOST_TALLIES, MOST_TRAILS } from "./evidence";
import { cureOf, listFights } from "./list";
import { Memory, MOST_HELD } from "./memory";
import { movesBetween } from "./moves";
import { endFights, storeReports } from "./recorder";

const [SECOND, MINUTE] = [1000, 60_000];
const QUIET = 15 * MINUTE;
const START = Date.parse("2030-06-05T12:00:00Z");

/** One object's `spec`, written in turn. A field belongs to whoever last changed it, as on an API server. */
function live({ kind = "Widget", apiVersion = "example.com/v1", name = "web", top = "spec" } = {}) {
  const ref = { apiVersion, kind, namespace: "shop", name };
  const owners = {};
  let [values, version, at] = [{}, 1, START];
  const object = (status?) => ({
    ...{ apiVersion, kind, [top]: values, ...(status && { status }) },
    metadata: {
      ...{ name, uid: "1", resourceVersion: String(version) },
      managedFields: Object.keys(values).map((key) => ({
        ...{ manager: owners[key], operation: "Update" },
        fieldsV1: { [`f:${top}`]: { [`f:${key}`]: {} } },
      })),
    },
  });
  return (manager, change, { via = "watch", user = null, later = SECOND, status = undefined, source = "app" } = {}) => {
    const before = object();
    const changed = Object.keys(change).filter((key) => values[key] !== change[key]);
    for (const key of changed) owners[key] = manager;
    values = JSON.parse(JSON.stringify({ ...values, ...change }));
    if (changed.length > 0 || status) version++;
    const writer = via === "gate" ? (user ?? `sa:${manager}`) : manager === "driftgate" ? manager : null;
    return { source, cluster: "eu", ref, writer, at: (at += later), before, after: object(status), via };
  };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const memoryOf = (sharesGate = false, hash = (text) => text) => new Memory({ hash, quietMs: QUIET, sharesGate });
const duel = (write, rounds, options?, [a, b] = ["a", "b"]) =>
  times(rounds, () => [write(a, { size: 1 }, options), write(b, { size: 2 }, options)]);

/** What the store would hold, had it been told after every write. */
function courseOf(sightings, course = NO_COURSE) {
  const memory = memoryOf();
  for (const sighting of sightings) {
    memory.add(sighting);
    for (const { trails } of memory.takeNews()) course = withEvidence(course, trails, sighting.at, QUIET);
  }
  return course;
}
const foughtIn = (sightings) => courseOf(sightings).finding?.contests.map(({ path }) => path) ?? [];

describe.each(["watch", "gate"])("seen by the %s", (via) => {
  test("a value that is put back and overwritten three times is a fight, and twice is not", () => {
    expect(foughtIn(duel(live(), 2, { via }))).toEqual([]);
    expect(foughtIn(duel(live(), 3, { via }))).toEqual(["spec.size"]);
  });

  test("so is an autoscaler that is reset, whatever values it chooses", () => {
    const write = live();
    const round = (n) => [
      write("helm", { size: 2 }, { via }),
      ...times(3, (m) => write("hpa", { size: 9 * n + m + 3 }, { via })),
    ];
    expect(foughtIn(times(3, round))).toEqual(["spec.size"]);
  });

  test("a heartbeat does not hide a slow fight", () => {
    const write = live();
    const beats = (n) => times(50, (m) => write("pulse", { beat: `${n}.${m}` }, { via }));
    expect(foughtIn(times(6, (n) => [write("ab"[n % 2], { size: n % 2 }, { via }), ...beats(n)]))).toEqual([
      "spec.size",
    ]);
  });

  test.each([
    ["an autoscaler alone", (write, n) => write("hpa", { size: 1 + (n % 2) }, { via })],
    ["a lock that its owner adds and removes", (write, n) => write("a", { lock: n % 2 ? undefined : 1 }, { via })],
    ["a heartbeat that two writers share", (write, n) => write("ab"[n % 2], { beat: n }, { via })],
    ["two writers with a field each", (write, n) => write("ab"[n % 2], { ["xy"[n % 2]]: (n >> 1) % 2 }, { via })],
    [
      "two writers who each undo themselves",
      (write, n) => write("aabb"[n % 4], { taints: [1, 0, 2, 0][n % 4] }, { via }),
    ],
    ["status churn", (write, n) => write("ab"[n % 2], {}, { via, status: { ready: n % 2 } })],
    ["a schedule", (write, n) => write("ab"[n % 2], { size: n % 2 }, { via, later: 8 * MINUTE })],
  ])("no fight: %s", (_, step) => {
    const write = live();
    expect(foughtIn(times(40, (n) => step(write, n)))).toEqual([]);
  });

  test("no fight: a Lease that changes hands, or one write that is seen again and again", () => {
    expect(foughtIn(duel(live({ kind: "Lease", apiVersion: "coordination.k8s.io/v1" }), 9, { via }))).toEqual([]);
    expect(foughtIn(duel(live(), 2, { via }).flatMap((sighting) => times(5, () => sighting)))).toEqual([]);
  });
});

test("status, and a writer that is alone, leave nothing in memory", () => {
  const [write, memory] = [live(), memoryOf()];
  write("hpa", { size: 0 });
  for (const n of [1, 2, 1]) memory.add(write("hpa", { size: n }));
  memory.add(write("kubelet", {}, { status: { ready: true } }));
  expect(memory.size).toBe(0);
});

test("the gate tells apart two requesters whose managers have one name", () => {
  const write = live();
  expect(foughtIn(times(6, (n) => write("manager", { size: n % 2 }, { via: "gate", user: "ab"[n % 2] })))).toHaveLength(
    1,
  );
});

test("a write that the API server tries again, because status moved, counts once", () => {
  const tries = (sighting, generation) =>
    times(3, (n) => {
      const at = (object, more) => ({ ...object, metadata: { ...object.metadata, ...more } });
      const before = at(sighting.before, { generation, resourceVersion: `${generation}${n}` });
      return { ...sighting, before, after: at(sighting.after, { generation: generation + 1 }) };
    });
  expect(foughtIn(duel(live(), 2, { via: "gate" }).flatMap(tries))).toEqual([]);
  expect(foughtIn(duel(live(), 3, { via: "gate" }).flatMap(tries))).toEqual(["spec.size"]);
});

test("a write to /scale is not credited to whoever held the count before", () => {
  const write = live();
  const scale = (manager, size) => {
    const { before, after, ...rest } = write(manager, { size }, { via: "gate", user: "admin" });
    return { ...rest, before, after: { ...after, metadata: before.metadata } };
  };
  expect(foughtIn(times(8, (n) => scale("ab"[n % 2], n % 2)))).toEqual([]);
});

test("whoever removes what Driftgate adds is its rival, unless that was Driftgate", () => {
  const removedBy = (manager, write = live()) =>
    times(4, () => [write("driftgate", { size: 1 }), write(manager, { size: undefined })]);
  expect(foughtIn(removedBy("a"))).toEqual(["spec.size"]);
  expect(foughtIn(removedBy("driftgate").flatMap((own) => [{ ...own, writer: null }, own]))).toEqual([]);
});

test("writes that change nothing are a fight once they are many and go on", () => {
  const idle = (count, later, write = live()) => times(count, () => write("a", {}, { via: "gate", later }));
  expect(foughtIn(idle(10, MINUTE))).toEqual([""]);
  expect([idle(9, MINUTE), idle(40, 100), idle(40, 5 * MINUTE)].flatMap(foughtIn)).toEqual([]);
});

test("items are told apart by the keys in managedFields", () => {
  const pod = (images, owner) => ({
    spec: { containers: Object.entries(images).map(([name, image]) => ({ name, image })) },
    metadata: {
      managedFields: Object.keys(images).map((name) => ({
        manager: name === "web" ? owner : "mesh",
        fieldsV1: { "f:spec": { "f:containers": { [`k:{"name":"${name}"}`]: { ".": {}, "f:image": {} } } } },
      })),
    },
  });
  expect([...movesBetween(pod({ web: "1" }, "a"), pod({ proxy: "1", web: "2" }, "b"))]).toMatchObject([
    { path: "spec.containers[name=web].image", from: "1", to: "2", manager: "b", wasOwn: false },
    { path: "spec.containers[name=proxy]", from: undefined, manager: "mesh" },
  ]);
});

test("a deployer that applies over its own field may be undoing what Driftgate handed back to it", () => {
  const heldBy = (operation, level) => ({
    data: { level },
    metadata: { managedFields: [{ manager: "helm", operation, fieldsV1: { "f:data": { "f:level": {} } } }] },
  });
  const wasOwn = (operation) => [...movesBetween(heldBy(operation, "1"), heldBy(operation, "2"))][0].wasOwn;
  expect([wasOwn("Apply"), wasOwn("Update")]).toEqual([false, true]);
});

test("whoever made a map does not hold its keys, unless the map is atomic", () => {
  const holding = (level, owners) => ({
    data: { level },
    metadata: {
      managedFields: Object.entries(owners).map(([manager, fields]) => ({ manager, fieldsV1: { "f:data": fields } })),
    },
  });
  const movers = (owners) =>
    [...movesBetween(holding("1", { maker: {} }), holding("2", owners))].map(({ manager }) => manager);
  expect(movers({ maker: {}, tuner: { "f:level": {} } })).toEqual(["tuner"]);
  expect(movers({ tuner: {} })).toEqual(["tuner"]);
});

test("memory is bounded, and goes on seeing fights when there are more than fit", () => {
  const memory = memoryOf();
  const objects = times(MOST_HELD + 200, (n) => live({ name: `web-${n}` }));
  for (const n of [0, 1, 2, 3]) for (const write of objects) memory.add(write("ab"[n % 2], { size: n % 2 }));
  expect([memory.size, memory.takeNews().length]).toEqual([MOST_HELD, MOST_HELD]);
  memory.forgetBefore(START + QUIET);
  expect(memory.size).toBe(0);

  const [write, shared] = [live(), memoryOf(true)];
  const wide = (n) => Object.fromEntries(times(100, (m) => ({ m })).map(({ m }) => [`key${m}`, "x".repeat(500) + n]));
  for (let n = 0; n < 30; n++) shared.add(write(`writer${n}`, wide(n), { via: "gate" }));
  const [{ trails }] = shared.takeNews();
  expect([trails.length, trails[0].tallies.length]).toEqual([MOST_TRAILS, MOST_TALLIES]);
  expect(JSON.stringify(trails).length).toBeLessThan(40_000);
});

test("a fight ends once quiet, but while Driftgate holds back only after a truce that doubles", () => {
  const write = live();
  const rounds = (count) => duel(write, count, {}, ["driftgate", "a"]);
  function quietTimesUntilOver(course, isHoldingBack) {
    while (course.state === "on") course = whenDue(course, isHoldingBack, course.dueAt, QUIET);
    return [(course.finding.endsAt - course.finding.lastAt) / QUIET, course];
  }
  const first = courseOf(rounds(3));
  expect(quietTimesUntilOver(first, false)[0]).toBe(1);
  expect(quietTimesUntilOver(courseOf(duel(live(), 3)), true)[0]).toBe(1);

  expect(quietTimesUntilOver(courseOf(duel(live(), 3, { via: "gate" })), true)[0]).toBe(4);

  const truces = [];
  for (let course = first; truces.length < 7;) {
    const [length, over] = quietTimesUntilOver(course, true);
    truces.push(length);
    write("a", {}, { later: length * QUIET });
    expect(whenDue(over, false, over.dueAt, QUIET)).toBeNull();
    course = courseOf(rounds(2), over);
  }
  expect(truces).toEqual([4, 8, 16, 32, 64, 96, 96]);
});

test.each([
  [["driftgate", "hpa"], "spec.replicas", "2", "leave-field", "hpa scales this object"],
  [["driftgate", "operator"], "spec.size", "2", "leave-field", "Remove it from the manifest"],
  [["driftgate", "operator"], "spec.size", null, "leave-field", "Add spec.size to the manifest"],
  [["driftgate", "kubectl-edit"], "spec.size", "2", "leave-field", "by hand"],
  [["driftgate", null], "spec.size", "2", "leave-field", "a gate on this kind would name it"],
  [["driftgate", "helm"], "spec.size", "2", "one-writer", "one tool only"],
  [["helm", "hpa"], "spec.size", "2", "one-writer", "out of the manifest that helm deploys"],
  [["a", "b"], "spec.size", "2", "one-writer", "a and b each take spec.size"],
])("the cure for %j on %s at %s", (managers, path, value, kind, text) => {
  const writers = managers.map((manager) => ({ user: null, manager }));
  const fields = [{ path, sides: writers.map((writer) => ({ writer, value })) }];
  expect(cureOf({ type: "flip", writers, fields })).toEqual({ kind, message: expect.stringContaining(text) });
});

describe("in the store", () => {
  const NOW = START + MINUTE;
  async function ledger() {
    const store = await openScratchStore();
    onTestFinished(() => store.close());
    const sources = ["app", "gate"].map((name) => ({ name, cluster: "eu", settings: "{}" }));
    await store.db.insertInto("sources").values(sources).execute();
    return {
      store,
      rows: () => store.db.selectFrom("fights").selectAll().execute(),
      list: async (query = {}, reader = store) => listFights(reader, fightQuerySchema.parse(query), NOW),
      async replicaSees(sightings) {
        const memory = memoryOf(true, (text) => store.vault.hash(text));
        for (const sighting of sightings) memory.add(sighting);
        await storeReports(store, memory.takeNews(), NOW, QUIET);
      },
    };
  }
  const total = ({ rate }) => rate.writes.reduce((sum, count) => sum + count);

  test("replicas that each see one side find the fight together, and the watch's view is not counted on top", async () => {
    const { store, list, replicaSees } = await ledger();
    const gated = duel(live(), 10, { via: "gate", source: "gate" });
    await replicaSees(gated.filter(({ writer }) => writer === "sa:b"));
    expect((await list()).items).toEqual([]);
    await replicaSees(gated.filter(({ writer }) => writer === "sa:a"));
    await replicaSees(duel(live(), 10));

    const { items } = await list();
    const writers = ["a", "b"].map((manager) => ({ manager, user: `sa:${manager}` }));
    const sides = writers.map((writer, index) => ({ writer, value: String(index + 1) }));
    expect(items).toMatchObject([{ sources: ["app", "gate"], writers, fields: [{ path: "spec.size", sides }] }]);
    expect(total(fightSchema.parse(items[0]))).toBe(20);

    const seenWith = async (grant) => (await list({}, withinScope(store, [{ role: "viewer", ...grant }]))).items;
    expect(await seenWith({ namespaces: ["bank"] })).toEqual([]);
    expect(await seenWith({ clusters: ["us"] })).toEqual([]);
    expect(JSON.stringify(await seenWith({ sources: ["app"] }))).not.toMatch(/sa:|"gate"/);
    await store.transaction((transaction) => removeSource(transaction, "gate"));
    expect((await list()).items).toMatchObject([{ sources: ["app"] }]);
  });

  test("a fight ends, is listed as over, and is forgotten", async () => {
    const { store, list, rows, replicaSees } = await ledger();
    await replicaSees([...duel(live(), 3), ...duel(live({ name: "suspect" }), 2)]);
    expect((await list({ state: "on" })).items).toHaveLength(1);
    await endFights(store, NOW + QUIET, QUIET);
    expect((await list({ state: "on" })).items).toEqual([]);
    expect((await list()).items).toMatchObject([{ endedAt: new Date(NOW + QUIET).toISOString(), endsAt: null }]);
    await endFights(store, NOW + 97 * QUIET, QUIET);
    expect(await rows()).toEqual([]);
  });

  test("a Secret's values are not stored", async () => {
    const { list, rows, replicaSees } = await ledger();
    const write = live({ apiVersion: "v1", kind: "Secret", top: "data" });
    await replicaSees(times(6, (n) => write("ab"[n % 2], { password: `hunter${n % 2}` })));
    expect((await list()).items[0].fields).toMatchObject([{ sides: [{ value: "<masked>" }, { value: "<masked>" }] }]);
    expect(JSON.stringify(await rows())).not.toContain("hunter");
  });

  test("suspicions make room for fights, which are listed page by page", async () => {
    const { store, list, rows, replicaSees } = await ledger();
    await replicaSees([live()("a", { size: 1 }, { via: "gate" })]);
    const [suspicion] = await rows();
    const copies = times(MOST_FIGHT_ROWS - 1, (n) => ({ ...suspicion, id: String(n) }));
    await store.db.insertInto("fights").values(copies).execute();
    await replicaSees(times(3, (n) => duel(live({ name: `fought-${n}` }), 3)));
    expect(await rows()).toHaveLength(MOST_FIGHT_ROWS);
    const first = await list({ limit: 2 });
    const rest = await list({ cursor: first.nextCursor });
    expect(new Set([...first.items, ...rest.items].map(({ name }) => name)).size).toBe(3);
    expect([rest.items.length, rest.nextCursor]).toEqual([1, null]);
  });
});
