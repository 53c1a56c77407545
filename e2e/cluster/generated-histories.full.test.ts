import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { contentOf } from "../../lib/manifest/bookkeeping";
import { bundledShape, planOffline } from "../../lib/plan";
import { sharedCluster } from "../support/shared-cluster";

// Deployers, people and controllers take turns at one PodTemplate on a real API server, which keeps the ownership.
// Each value tells who wrote it: m- a manifest, c- a controller, and p- a person.

const cluster = sharedCluster();
const { admin } = cluster;
const RUNS = { seed: 15, numRuns: Number(process.env.HISTORIES ?? 40) };
let namespace;
let count = 0;
beforeAll(async () => void (namespace = await cluster.namespace("histories")));

const some = (slot) => fc.uniqueArray(fc.constantFrom(...[1, 2, 3].map((n) => `m-${slot}${n}`)), { maxLength: 3 });
const manifests = fc.record({
  image: fc.constantFrom("m-image:1", "m-image:2", "m-image:latest"),
  probe: fc.constantFrom(undefined, "/m-probe1", "/m-probe2"),
  ...Object.fromEntries(["labels", "env", "args", "tolerations", "nodeSelector"].map((slot) => [slot, some(slot)])),
});
const ATOMIC = ["args", "tolerations", "nodeSelector"];

const keyFor = (value) => value.slice("m-".length);

function objectOf(name, { image, probe, labels, env, args, tolerations, nodeSelector }) {
  const list = (names, item) => (names.length > 0 ? names.map(item) : undefined);
  const map = (names) =>
    names.length > 0 ? Object.fromEntries(names.map((value) => [keyFor(value), value])) : undefined;
  const app = {
    ...{ name: "app", image, args: list(args, String), env: list(env, (value) => ({ name: keyFor(value), value })) },
    readinessProbe: probe && { httpGet: { path: probe, port: 80 } },
  };
  const spec = {
    containers: [app],
    tolerations: list(tolerations, (key) => ({ key, operator: "Exists" })),
    nodeSelector: map(nodeSelector),
  };
  const metadata = { name, namespace, labels: map(labels) };
  return JSON.parse(JSON.stringify({ apiVersion: "v1", kind: "PodTemplate", metadata, template: { spec } }));
}

const podOf = (object) => object.template.spec;
const appOf = (object) => podOf(object).containers.find(({ name }) => name === "app");

const ADDITIONS = {
  labels: (live, mark) => ((live.metadata.labels ??= {})[mark] = "on"),
  env: (live, mark) => (appOf(live).env ??= []).push({ name: mark, value: "on" }),
  sidecar: (live, mark) => podOf(live).containers.unshift({ name: mark, image: "proxy" }),
  args: (live, mark) => (appOf(live).args ??= []).push(mark),
  tolerations: (live, mark) => (podOf(live).tolerations ??= []).unshift({ key: mark, operator: "Exists" }),
  nodeSelector: (live, mark) => ((podOf(live).nodeSelector ??= {})[mark] = "on"),
};

/** Each changes something that the manifest states, if it states any, and then says so. */
const EDITS = {
  image: (live) => (appOf(live).image = "p-image"),
  probe: (live) => appOf(live).readinessProbe && (appOf(live).readinessProbe.httpGet.path = "/p-probe"),
  labels: (live, [key]) => key && delete live.metadata.labels?.[keyFor(key)],
  env: (live, [key]) =>
    key &&
    Object.assign(
      appOf(live).env.find(({ name }) => name === keyFor(key)),
      { value: "p-env" },
    ),
  args: (live, [key]) => key && (appOf(live).args = appOf(live).args.map((arg) => (arg === key ? "p-arg" : arg))),
  tolerations: (live, [stated]) =>
    stated && (podOf(live).tolerations = podOf(live).tolerations?.filter(({ key }) => key !== stated)),
  nodeSelector: (live, [key]) => key && (podOf(live).nodeSelector[keyFor(key)] = "p-node"),
};

const PRIVILEGES = {
  privileged: (live) => ((appOf(live).securityContext ??= {}).privileged = true),
  SYS_ADMIN: (live) => ((appOf(live).securityContext ??= {}).capabilities = { add: ["SYS_ADMIN"] }),
  hostPID: (live) => (podOf(live).hostPID = true),
  hostPath: (live) => {
    podOf(live).volumes = [{ name: "root", hostPath: { path: "/" } }];
    appOf(live).volumeMounts = [{ name: "root", mountPath: "/host" }];
  },
};

const keyOf = (table) => fc.constantFrom(...Object.keys(table));
const people = fc.constantFrom("kubectl-edit", "k9s", "Mozilla", "headlamp");
const controllers = fc.constantFrom("mesh-operator", "kube-controller-manager", "manager");
const turns = fc.oneof(
  { weight: 3, arbitrary: fc.record({ release: manifests, deployerFirst: fc.boolean() }) },
  { weight: 3, arbitrary: fc.record({ add: keyOf(ADDITIONS), by: controllers }) },
  { weight: 2, arbitrary: fc.record({ edit: keyOf(EDITS), by: people }) },
  { weight: 1, arbitrary: fc.record({ grant: keyOf(PRIVILEGES), by: fc.oneof(people, controllers) }) },
  { weight: 1, arbitrary: fc.constant({ restore: true }) },
);
const histories = fc.record({
  first: manifests,
  installer: fc.constantFrom("driftgate", "helm", "kustomize-controller"),
  turns: fc.array(turns, { minLength: 4, maxLength: 10 }),
  last: manifests,
});

const marksIn = (object, prefix) => [
  ...new Set(JSON.stringify(contentOf(object)).match(RegExp(`\\b${prefix}-[\\w:]+`, "g"))),
];

/** Plays a history, and gives what the plans were after each edit, and what each release made of the object. */
async function play({ first, installer, turns, last }) {
  const name = `h${count++}`;
  let [stated, previous] = [first, objectOf(name, first)];
  let live = await admin[installer.endsWith("controller") ? "apply" : "create"](previous, { manager: installer });
  const planFor = (desired) => planOffline({ desired, previous, observed: live, shape: bundledShape(desired) });
  const rewrite = async (manager, change) => {
    const next = structuredClone(live);
    if (!change(next)) return false;
    const patch = ["metadata", "template"].map((key) => ({ op: "replace", path: `/${key}`, value: next[key] }));
    return Boolean((live = await admin.patch(live, "json", patch, { manager })));
  };
  const seen = { edited: [], releases: [] };
  let isEdited = false;
  const editedSlots = [];
  /** A controller's additions, each with its slot. */
  let added = [];

  for (const [index, turn] of [...turns, { release: last }].entries()) {
    if (turn.add) {
      await rewrite(turn.by, (next) => ADDITIONS[turn.add](next, `c-${index}`));
      added.push({ slot: turn.add, mark: `c-${index}` });
    } else if (turn.edit) {
      const hasChanged = await rewrite(turn.by, (next) => EDITS[turn.edit](next, stated[turn.edit]));
      isEdited ||= hasChanged;
      if (hasChanged) editedSlots.push(turn.edit);
    } else if (turn.grant) {
      isEdited = await rewrite(turn.by, PRIVILEGES[turn.grant]);
    } else if (turn.restore) {
      await admin.delete(live);
      live = await admin.create(contentOf(live), { manager: "velero-server" });
    } else {
      const desired = objectOf(name, turn.release);
      // Its apply is refused if it would leave behind a part of a probe that someone else owns.
      const unlessInvalid = (error) => (error.status === 422 ? live : Promise.reject(error));
      if (turn.deployerFirst)
        live = await admin.apply(desired, { manager: "kustomize-controller" }).catch(unlessInvalid);
      // An atomic value is replaced if the manifest comes to state it. After an edit, its parts cannot be told apart.
      const edited = editedSlots.splice(0);
      const isReplaced = (slot) =>
        ATOMIC.includes(slot) &&
        (edited.includes(slot) || (stated[slot].length === 0 && turn.release[slot].length > 0));
      added = added.filter(({ slot, mark }) => !isReplaced(slot) && marksIn(live, "c").includes(mark));
      const { proposal } = planFor(desired);
      if (proposal) live = await admin.patch(live, "json", proposal.write.patch, { manager: "driftgate" });
      [stated, previous, isEdited] = [turn.release, desired, false];
      seen.releases.push({ desired, live, plan: planFor(desired).plan, added: added.map(({ mark }) => mark) });
    }
    if (isEdited) seen.edited.push(planFor(previous).plan);
  }
  return seen;
}

const forAnyHistory = (seed, check) =>
  fc.assert(
    fc.asyncProperty(histories, async (history) => check(await play(history))),
    { ...RUNS, seed: RUNS.seed + seed },
  );

test("an applied plan leaves the object in sync, with what this manifest has and nothing of an earlier one", () =>
  forAnyHistory(0, ({ releases }) => {
    for (const { desired, live, plan } of releases) {
      expect(plan.fields.filter(({ triggers }) => triggers)).toEqual([]);
      expect(marksIn(live, "m").sort()).toEqual(marksIn(desired, "m").sort());
    }
  }));

test("a change to a stated or privileged field is drift, whoever writes after it", () =>
  forAnyHistory(1, ({ edited, releases }) => {
    for (const { verdict, fields } of edited) {
      expect(verdict).toBe("update");
      expect(fields.filter((field) => field.triggers && !(field.class === "drifted" && field.reverts))).toEqual([]);
    }
    for (const { live } of releases)
      for (const name of Object.keys(PRIVILEGES)) expect(JSON.stringify(contentOf(live))).not.toContain(name);
  }));

test("a controller's addition survives each release that is not about it", () =>
  forAnyHistory(2, ({ releases }) => {
    for (const { live, added } of releases) expect(marksIn(live, "c")).toEqual(expect.arrayContaining(added));
  }));
