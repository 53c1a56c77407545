import { hash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { withProvenance } from "../manifest/provenance";
import { subjectOf } from "../rules/kept-value";
import { ruleSchema } from "../rules/rule";
import { bundledShape } from "./bundled-shape";
import { compareWrite } from "./compare-write";
import { keptRequest } from "./kept-values";
import { planOffline } from "./local-plan";
import { planObject } from "./plan-object";

const make = (apiVersion, kind, rest, name = "it") => ({ apiVersion, kind, metadata: { name }, ...rest });
const settings = (data) => make("v1", "ConfigMap", { data });
const secret = (password, name) => make("v1", "Secret", { data: { password: btoa(password) } }, name);
const pod = (container) => make("v1", "Pod", { spec: { containers: [{ name: "app", image: "a:1", ...container }] } });
const env = (values) => pod({ env: Object.entries(values).map(([name, value]) => ({ name, value })) });
const args = (text) => pod({ args: text.split(" ") });
const role = (...texts) =>
  make("rbac.authorization.k8s.io/v1", "Role", {
    rules: texts.map((text) => ({ apiGroups: [""], resources: [text.split(":")[0]], verbs: text.split(":").slice(1) })),
  });

function fieldsOf(value) {
  if (Array.isArray(value))
    return Object.fromEntries(
      value.flatMap((it) => (it.name ? [[`k:{"name":"${it.name}"}`, { ".": {}, ...fieldsOf(it) }]] : [])),
    );
  return typeof value === "object"
    ? Object.fromEntries(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child)]))
    : {};
}

function plan(previous, desired, live, rules = [], { manager = "kubectl-edit", ...more } = {}) {
  const managedFields = [{ manager, operation: "Update", fieldsV1: fieldsOf({ ...live, metadata: {} }) }];
  const observed = { ...live, metadata: { ...live.metadata, managedFields } };
  const hashValue = (text) => hash("sha256", `key ${text}`, "base64url");
  const planned = planOffline({ previous, desired, observed, rules, hashValue, shape: bundledShape(live), ...more });
  const { fields, impacts } = planned.plan;
  return {
    ...planned.findings,
    triggering: fields.filter(({ triggers }) => triggers),
    patch: planned.plan.patch,
    replaces: impacts.some(({ kind }) => kind === "replaces-kept"),
  };
}

function keep(desired, live) {
  const { triggering, keptAt } = plan(desired, desired, live);
  expect(triggering).toHaveLength(1);
  return ruleSchema.parse({ compare: "keep", ...keptAt(triggering[0]) });
}

describe.each([
  // The manifest, the kept edit, a further edit, a release that changes something else, and one that changes this.
  ["a changed value", settings, { a: "1" }, { a: "2" }, { a: "3" }, { a: "1", b: "1" }, { a: "4" }],
  ["an added key", settings, { a: "1" }, { a: "1", b: "2" }, { a: "1", b: "3" }, { a: "2" }, { a: "1", b: "4" }],
  [
    "a removed key",
    settings,
    { a: "1", b: "1" },
    { a: "1" },
    { a: "1", b: "3" },
    { a: "2", b: "1" },
    { a: "1", b: "4" },
  ],
  [
    "a long text",
    settings,
    { a: "1" },
    { a: "x".repeat(5000) },
    { a: "y".repeat(5000) },
    { a: "1", b: "" },
    { a: "4" },
  ],
  ["an added item", env, { A: "1" }, { A: "1", B: "2" }, { A: "1", B: "3" }, { A: "2" }, { A: "1", B: "4" }],
  ["a removed item", env, { A: "1", B: "1" }, { A: "1" }, { A: "1", B: "3" }, { A: "2", B: "1" }, { A: "1", B: "4" }],
  ["a changed argument", args, "-a -v=1", "-a -v=2", "-a -v=3", "-new -a -v=1", "-a -v=4"],
  [
    "a verb added to one rule",
    (texts) => role(...texts),
    ["pods:get", "nodes:get"],
    ["pods:get:list", "nodes:get"],
    ["pods:get:list", "nodes:get:list"],
    ["events:get", "pods:get", "nodes:get"],
    ["pods:watch", "nodes:get"],
  ],
])("keeping %s", (_, objectOf, ...values) => {
  const [manifest, edited, editedAgain, unrelated, related] = values.map((value) => objectOf(value));
  const rule = keep(manifest, edited);

  test("excuses that value, and no other", () => {
    expect(plan(manifest, manifest, edited, [rule])).toMatchObject({ triggering: [], spent: [], hidden: [] });
    expect(plan(manifest, manifest, editedAgain, [rule])).toMatchObject({ triggering: [{}], spent: [] });
    expect(JSON.stringify(rule).length).toBeLessThan(300);
  });

  test("outlasts a release that changes something else", () => {
    const released = plan(manifest, unrelated, edited, [rule]);
    expect(released).toMatchObject({ triggering: [{}], spent: [], hidden: [], replaces: false });
  });

  test("ends with one that changes it, whose plan says so even once the rule is gone", () => {
    expect(plan(manifest, related, edited, [rule])).toMatchObject({ spent: [rule], replaces: true });
    const later = plan(manifest, related, edited, [], { endedRules: [rule] });
    expect(later.triggering[0].reason).toContain("replaces a kept value");
  });

  test("ends when the manifest takes the value up", () => {
    expect(plan(manifest, edited, edited, [rule])).toMatchObject({ triggering: [], spent: [rule] });
  });
});

describe("an item of a list without keys", () => {
  const [manifest, edited] = [role("pods:get"), role("pods:get", "configmaps:get")];
  const rule = keep(manifest, edited);

  test("hides no other item, from the cluster or from the manifest", () => {
    const widened = plan(manifest, manifest, role("*:*", "pods:get", "configmaps:get"), [rule]);
    expect(widened.triggering).toMatchObject([{ observed: { resources: ["*"] } }]);
    const released = plan(manifest, role("pods:get", "*:*"), edited, [rule]);
    expect(released).toMatchObject({ triggering: [{ desired: { resources: ["*"] } }], spent: [] });
    expect(JSON.stringify(released.patch)).not.toContain("remove");
  });

  test("is another matter than the next item, and a field is the same matter whatever its value", () => {
    expect(subjectOf(keep(manifest, role("pods:get", "events:get")))).not.toBe(subjectOf(rule));
    const [first, second] = ["2", "3"].map((a) => keep(settings({ a: "1" }), settings({ a })));
    expect(subjectOf(first)).toBe(subjectOf({ ...second, reason: "Again" }));
  });

  test("that was removed stays out when another takes its place", () => {
    const both = role("pods:get", "nodes:get");
    const later = plan(both, both, role("pods:get", "*:*"), [keep(both, role("pods:get"))]);
    expect(later.triggering).toMatchObject([{ path: "rules[1]", observed: { resources: ["*"] } }]);
    expect(later.patch).not.toContainEqual(expect.objectContaining({ value: "nodes" }));
  });

  test("that is edited and kept again ends its first rule, which a second kept item does not", () => {
    const [again, beside] = [role("pods:get", "configmaps:get:list"), role("pods:get", "configmaps:get", "nodes:get")];
    expect(plan(manifest, manifest, again, [rule]).spent).toEqual([]);
    expect(plan(manifest, manifest, again, [rule, keep(manifest, again)]).spent).toEqual([rule]);
    const second = keep(manifest, role("pods:get", "nodes:get"));
    expect(plan(manifest, manifest, beside, [rule, second])).toMatchObject({ triggering: [], spent: [] });
  });

  test("that repeats one of the manifest's can be kept", () => {
    const rule = keep(args("-v"), args("-v -v"));
    expect(plan(args("-v"), args("-v"), args("-v -v"), [rule])).toMatchObject({ triggering: [], spent: [] });
  });
});

describe("a Secret's value", () => {
  const [manifest, edited] = [secret("old-password"), secret("new-password")];
  const rule = keep(manifest, edited);

  test("is kept by a hash that fits nowhere else", () => {
    expect(JSON.stringify(rule)).not.toMatch(/password"?:|-password|LXBhc3N3b3Jk/);
    expect(plan(manifest, manifest, edited, [rule]).triggering).toEqual([]);
    expect(plan(manifest, manifest, secret("another"), [rule]).triggering).toHaveLength(1);
    expect(keep(secret("old-password", "mine"), secret("new-password", "mine")).value).not.toBe(rule.value);
  });

  test("cannot be guessed by writing a rule", () => {
    const [value, insteadOf] = [edited.data.password, manifest.data.password];
    for (const guess of [{ value }, { ...rule, value }, { paths: ["data"], value: edited.data }])
      expect(
        plan(manifest, manifest, edited, [{ compare: "keep", paths: rule.paths, ...guess }]).triggering,
      ).toHaveLength(1);
    const [right, wrong] = [insteadOf, "d3Jvbmc="].map((guess) =>
      plan(manifest, manifest, edited, [{ ...rule, insteadOf: guess }]),
    );
    expect([right.triggering, right.spent.length]).toEqual([wrong.triggering, wrong.spent.length]);
    const bare = make("v1", "Secret", {});
    expect(plan(bare, bare, edited, [{ compare: "default", paths: rule.paths, value }]).triggering).toHaveLength(1);
  });
});

test.each([
  (guess) => ({ compare: "ignore", paths: [`spec.containers[*].env[value=${guess}]`] }),
  (guess) => ({ compare: "ignore", paths: [`spec.containers[*].args[=${guess}]`] }),
  (guess) => ({ compare: "keep", paths: [`spec.containers[*].env[value=${guess}].name`], value: 1, insteadOf: "A" }),
  (guess) => ({ compare: "ignore", paths: ["spec"], match: { labels: { token: guess } } }),
  (guess) => ({ compare: "ignore", paths: ["spec"], match: { labelSelector: `token!=${guess}` } }),
  (guess) => ({ compare: "ignore", paths: ["spec"], match: { annotationSelector: `token in (${guess})` } }),
])("a selector cannot test a guess at what a chart took from a Secret: %#", (ruleFor) => {
  const metadata = { name: "it", labels: { token: "hunter2" }, annotations: { token: "hunter2" } };
  const open = { ...pod({ args: ["hunter2"], env: [{ name: "A", value: "hunter2" }] }), metadata };
  const masked = withProvenance(open, { secret: [["metadata", "labels", "token"]] });
  const live = { ...pod({ args: ["other"], env: [{ name: "A", value: "other" }] }), metadata };
  const outcomes = (manifest) =>
    ["hunter2", "hunter3"].map((guess) => {
      const { triggering, spent } = plan(manifest, manifest, live, [ruleFor(guess)]);
      return `${triggering.length} ${spent.length}`;
    });
  expect(new Set(outcomes(open)).size).toBe(2);
  expect(new Set(outcomes(masked)).size).toBe(1);
});

test.each(["ignore", "keep"])("nor can a selector on a list's key, under %s", (compare) => {
  const open = env({ hunter2: "a" });
  const masked = withProvenance(open, { secret: [["spec", "containers", 0, "env", 0, "name"]] });
  const outcomes = (manifest) =>
    ["hunter2", "hunter3"].map((guess) => {
      const rule = { compare, paths: [`spec.containers[*].env[name=${guess}]`] };
      return plan(manifest, manifest, env({ hunter2: "b" }), [rule]).triggering.length;
    });
  expect(outcomes(open)).toEqual([0, 1]);
  expect(outcomes(masked)).toEqual([1, 1]);
});

test.each([
  ["changed value", pod(), pod({ image: "a:hotfix" })],
  ["added item", env({ A: "1" }), env({ A: "1", B: "2" })],
  ["added list", pod(), env({ B: "2" })],
  ["removed item", env({ A: "1", B: "2" }), env({ A: "1" })],
])("a recreate takes along a kept %s", (_, previous, live) => {
  const renamed = (object) => ({ ...object, spec: { ...object.spec, hostname: "new" } });
  const rules = [keep(previous, live), { compare: "immutable", paths: ["spec.hostname"] }];
  const managedFields = [{ manager: "kubectl-edit", operation: "Update", fieldsV1: fieldsOf(live) }];
  const observed = { ...live, metadata: { ...live.metadata, managedFields } };
  const asking = planObject({ previous, desired: renamed(previous), observed, rules, shape: bundledShape(live) });
  let step = asking.next();
  while (!step.done) step = asking.next({ kind: "accepted", object: null, warnings: [] });
  expect(step.value.proposal.write).toMatchObject({ verb: "recreate", object: renamed(live) });
  expect(step.value.plan.impacts.map(({ kind }) => kind)).not.toContain("recreate-loses");
});

describe("a rule without a value", () => {
  const rules = [{ compare: "keep", paths: ["data"] }];
  const [manifest, edited] = [settings({ a: "1", b: "1" }), settings({ a: "2", b: "2" })];

  test("excuses any live value, lets through just what the manifest changes, and never ends", () => {
    expect(plan(manifest, manifest, edited, rules).triggering).toEqual([]);
    const released = plan(manifest, settings({ a: "3", b: "1" }), edited, rules);
    expect(released).toMatchObject({ patch: [{ path: "/data/a", value: "3" }], replaces: true, spent: [], hidden: [] });
    expect(plan(manifest, settings({ b: "1" }), edited, rules).patch).toEqual([{ op: "remove", path: "/data/a" }]);
  });

  test("lets the manifest replace an argument that was changed in the cluster, beside one that was added", () => {
    const onArgs = [{ compare: "keep", paths: ["spec.containers[*].args"] }];
    const { patch } = plan(args("-v=1 -a"), args("-v=4 -a"), args("-v=2 -a -added"), onArgs);
    expect(patch).toEqual([{ op: "replace", path: "/spec/containers/0/args/0", value: "-v=4" }]);
  });

  test("with no history, takes a deployer's value for the previous manifest's", () => {
    expect(plan(null, manifest, edited, rules).triggering).toEqual([]);
    expect(plan(null, manifest, edited, rules, { manager: "helm" }).triggering).toHaveLength(2);
  });

  test("lets a section go whole, with what was added to it", () => {
    const probe = (more) => pod({ livenessProbe: { exec: { command: ["true"] }, ...more } });
    const onProbe = [{ compare: "keep", paths: ["spec.containers[*].livenessProbe"] }];
    const { patch } = plan(probe(), pod(), probe({ periodSeconds: 3 }), onProbe);
    expect(patch).toEqual([{ op: "remove", path: "/spec/containers/0/livenessProbe" }]);
  });
});

test.each([
  ["ignore", { a: "2" }, { a: "1" }, ["data.a"]],
  ["ignore", { a: "1" }, { a: "2" }, []],
  ["ignore", { a: "2" }, { a: "2" }, []],
  ["ignore", { b: "1" }, { a: "1", b: "1" }, ["data.a"]],
  ["ride-along", { a: "2" }, { a: "1" }, ["data.a"]],
  ["ride-along", { a: "2", b: "1" }, { a: "1" }, []],
  ["keep", { a: "2" }, { a: "1" }, []],
])("an %s rule, with the manifest now %j and the cluster %j, hides %j", (compare, desired, live, hidden) => {
  expect(
    plan(settings({ a: "1" }), settings(desired), settings(live), [{ compare, paths: ["data.a"] }]).hidden,
  ).toEqual(hidden);
});

describe("at a gate", () => {
  const write = (before, after, rules) => compareWrite({ verb: "update", before, after }, bundledShape(after), rules);
  function keepHeld(before, after) {
    const held = write(before, after, []).plan();
    return { compare: "keep", ...keptRequest(held.fields[0], held, bundledShape(after)) };
  }

  test("a kept value admits the write that sets it, and no other", () => {
    const rules = [keepHeld(settings({ a: "1" }), settings({ a: "2" }))];
    expect(write(settings({ a: "0" }), settings({ a: "2" }), rules)).toBeNull();
    expect(write(settings({ a: "2" }), settings({ a: "3" }), rules)).not.toBeNull();
    const ofItem = [keepHeld(role("pods:get"), role("pods:get", "nodes:get"))];
    expect(write(role("pods:get"), role("pods:get", "nodes:get"), ofItem)).toBeNull();
    expect(write(role("pods:get"), role("pods:get", "*:*"), ofItem)).not.toBeNull();
  });

  test("a rule without a value admits any, and a Secret's value is never admitted by a guess", () => {
    expect(write(settings({ a: "1" }), settings({ a: "2" }), [{ compare: "keep", paths: ["data.a"] }])).toBeNull();
    const guess = { compare: "keep", paths: ["data.password"], value: btoa("b") };
    expect(write(secret("a"), secret("b"), [guess])).not.toBeNull();
  });
});
