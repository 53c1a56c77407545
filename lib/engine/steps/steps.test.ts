import { expect, test } from "vitest";
import { phasesOf } from "../../kinds/hooks";
import { stepsOf } from "./steps-of";
import { walk } from "./walk";

const [HELM, ARGO, WAVE] = ["helm.sh/hook", "argocd.argoproj.io/hook", "argocd.argoproj.io/sync-wave"];
const API_VERSIONS = { Job: "batch/v1", CustomResourceDefinition: "apiextensions.k8s.io/v1" };

/** An object's rows: one, or for a hook one for each phase. */
function held(text, annotations = {}) {
  const [kind, name] = text.split(" ");
  const ref = { apiVersion: API_VERSIONS[kind] ?? "v1", kind, namespace: kind === "Namespace" ? null : "shop", name };
  const manifest = { apiVersion: ref.apiVersion, kind, metadata: { name, annotations } };
  const phases = phasesOf(manifest);
  return (phases.length > 0 ? phases : [null]).map((hook) => ({
    id: hook ? `${hook} ${name}` : name,
    ref,
    manifest,
    hook,
  }));
}
const change = (objectId, state = "pending", verdict = "create") => ({
  id: objectId,
  objectId,
  state,
  verdict,
  message: null,
});
const factsOf = (objects, changes, more = {}) => ({
  ...{ operation: "upgrade", held: objects.flat(), changes, unplanned: [], chartDefinitions: [], inherited: [] },
  ...{ changesSomething: true, hasRecord: false, ...more },
});
const idsOf = (...facts) => stepsOf(factsOf(...facts)).steps.map(({ id }) => id);

test.each([
  ["install", ["pre first", "pre a", "pre b", "write-0", "record", "health"]],
  ["upgrade", ["pre a", "write-0", "post a", "record", "health"]],
  ["rollback", ["write-0", "post back", "record", "health"]],
])("Helm's hooks for %s go by weight and then name", (operation, expected) => {
  const objects = [
    held("ServiceAccount b", { [HELM]: "pre-install" }),
    held("Job a", { [HELM]: "pre-install, pre-upgrade,post-upgrade" }),
    held("Job first", { [HELM]: "pre-install", "helm.sh/hook-weight": "-5" }),
    held("Job back", { [HELM]: "post-rollback" }),
    held("Pod web"),
  ];
  expect(idsOf(objects, [change("web")], { operation, hasRecord: true })).toEqual(expected);
});

test.each([
  { [HELM]: "test" },
  { [HELM]: "pre-delete,post-delete" },
  { [ARGO]: "PostDelete" },
  { [ARGO]: "Skip", [HELM]: "pre-install" },
])("%j never runs", (annotations) => expect(phasesOf({ metadata: { annotations } })).toEqual([]));

test("a wave waits for the one before even if that is unchanged, and Argo CD's post hooks wait for all", () => {
  const objects = [held("Pod db"), held("Pod web", { [WAVE]: "1" }), held("Pod later", { [WAVE]: "2" })];
  expect(idsOf(objects, [change("web")])).toEqual(["health-0", "write-1", "health"]);
  const hooks = [held("Job seed", { [ARGO]: "Sync" }), held("Job smoke", { [ARGO]: "PostSync" })];
  expect(idsOf([...objects, ...hooks], [change("web")])).toEqual([
    ...["sync seed", "health-0", "write-1", "health-1", "health-2", "post smoke", "health"],
  ]);
});

test("a hook's namespace, and a chart's CRDs, come before it", () => {
  const objects = [
    held("Namespace shop"),
    held("CustomResourceDefinition crd"),
    held("Pod web"),
    held("Job a", { [ARGO]: "PreSync" }),
  ];
  const { steps } = stepsOf(
    factsOf(
      objects,
      ["shop", "crd", "web"].map((id) => change(id)),
      { chartDefinitions: ["crd"] },
    ),
  );
  expect(steps.map(({ id, changes }) => changes?.map(({ objectId }) => objectId) ?? id)).toEqual([
    ["shop", "crd"],
    "pre a",
    ["web"],
    "health",
  ]);
});

const HEALTHY = { status: "current", message: "Ready", conditions: [] };
function walked(facts, { clearance = { kind: "go" }, steps = [], ...sight } = {}) {
  const isPartial = facts.changes.some(({ state }) => state === "rejected");
  const all = {
    now: 0,
    limitMs: 60_000,
    hooks: new Map(),
    unplanned: [],
    healthOf: () => HEALTHY,
    skipped: {},
    isPartial,
    ...sight,
  };
  return walk(stepsOf(facts), all, { steps, memory: { inherited: null, skipped: {} } }, clearance);
}
const statesOf = ({ progress }) => progress.steps.map(({ id, state }) => `${id} ${state}`);

test("a revision that is partly rejected stores no record", () => {
  const facts = factsOf([held("Pod a"), held("Pod b")], [change("a", "applied"), change("b", "rejected")], {
    hasRecord: true,
  });
  expect(statesOf(walked(facts))).toEqual(["write-0 done", "record skipped", "health done"]);
  expect(walked(facts).progress.outcome).toBe("rejected");
});

test.each([
  ["wait", "waiting"],
  ["refuse", "failed"],
])("a check that says %s lets nothing be written", (kind, outcome) => {
  const { turns, progress } = walked(factsOf([held("Pod a")], [change("a", "approved")]), {
    clearance: { kind, reason: "Helm" },
  });
  expect([turns, progress.outcome, progress.steps[0].message]).toEqual([[], outcome, "Helm"]);
});

test("a Job that has only started does not let the next wave go, and time does not run out unseen", () => {
  const facts = factsOf(
    [held("Job a"), held("Pod b", { [WAVE]: "1" })],
    [change("a", "applied"), change("b", "approved")],
  );
  const { steps } = walked(facts).progress;
  expect(statesOf({ progress: { steps } })).toEqual([
    "write-0 done",
    "health-0 running",
    "write-1 upcoming",
    "health upcoming",
  ]);
  expect(walked(facts, { steps, now: 61_000, healthOf: () => undefined }).progress.outcome).toBe("running");
  expect(walked(facts, { steps, now: 61_000 }).progress.outcome).toBe("failed");
});

test("a revision that has written its changes hands its unrun hooks and its rollout on", () => {
  const objects = [held("Pod web"), held("Job seed", { [HELM]: "post-upgrade" })];
  expect(walked(factsOf(objects, [change("web")])).progress.handover).toBeNull();
  const { handover } = walked(factsOf(objects, [change("web", "applied")])).progress;
  expect(handover).toEqual({ objectIds: ["web"], isUnfinished: true });
});

const hookAt = (id, state, more = {}) => new Map([[id, { ...change(id, state), hook: "pre", ...more }]]);
const migrate = held("Job migrate", { [HELM]: "pre-install,pre-upgrade" });

test("a rejected change holds the later waves back, until someone skips the wait", () => {
  const facts = factsOf(
    [held("Pod db"), held("Pod web", { [WAVE]: "1" })],
    [{ ...change("db", "rejected"), ref: { name: "db" } }, change("web", "approved")],
  );
  const { progress, turns } = walked(facts);
  expect([progress.outcome, turns.flatMap(({ members }) => members)]).toEqual(["rejected", []]);
  expect(progress.steps[1]).toMatchObject({ state: "rejected", object: { name: "db" }, actions: ["skip"] });
  expect(walked(facts, { skipped: { "health-0": "Not needed" } }).turns).toMatchObject([{ members: [{ id: "web" }] }]);
});

test.each([
  [true, true, 0],
  [true, false, 1],
  [false, true, 1],
])(
  "a first hook that is automatic (%s) waits for changes that are undecided (%s)",
  (isAutomatic, isUndecided, turns) => {
    const facts = factsOf([migrate, held("Pod web")], [change("web")]);
    const hooks = hookAt("pre migrate", "approved", { isAutomatic });
    expect(walked(facts, { hooks, isUndecided }).turns).toHaveLength(turns);
  },
);

const [{ ref }] = held("Pod web");
test.each([
  ["a write", factsOf([held("Pod web")], [{ ...change("web", "applying"), ref, message: "Why" }]), {}],
  ["an object with no plan", factsOf([held("Pod web")], [], { unplanned: [{ id: "web", ref, summary: "Why" }] }), {}],
  ["a hook's start", factsOf([migrate], []), { hooks: hookAt("pre migrate", "approved", { message: "Why" }) }],
])("%s that is held up fails in time, and is announced once", (_, facts, sight) => {
  const { steps, alert } = walked(facts, sight).progress;
  expect(alert).toBeNull();
  const late = walked(facts, { ...sight, steps, now: 61_000 }).progress;
  expect([late.outcome, late.steps[0].message]).toEqual(["failed", expect.stringContaining("Why")]);
  expect(walked(facts, { ...sight, steps: late.steps, now: 99_000 }).progress).toEqual(late);
});

test("the failure of the rollout before is not taken for this one's", () => {
  const facts = factsOf([held("Pod web")], [change("web", "applied")]);
  const healthOf = () => ({ status: "failed", message: "No progress", conditions: [] });
  const { steps, outcome } = walked(facts, { healthOf }).progress;
  expect([outcome, walked(facts, { healthOf, steps, now: 5000 }).progress.outcome]).toEqual(["running", "failed"]);
});
