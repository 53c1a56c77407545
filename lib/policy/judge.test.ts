import { describe, expect, test } from "vitest";
import { judge } from "./judge";
import { withinGrants } from "./match";
import { policiesSchema } from "./schema";

const NOW = Date.parse("2030-06-05T12:00:00Z");
const HOUR = 3_600_000;
const place = {
  cluster: "eu",
  source: "app",
  apiVersion: "apps/v1",
  kind: "Deployment",
  namespace: "shop",
  name: "web",
};
const CONTAINERS = "spec.template.spec.containers";
const web = { name: "web", image: "web:2" };
const deployment = { kind: "Deployment", spec: { replicas: 2, template: { spec: { containers: [web] } } } };

const changed = (path, desired = 2, more = {}) => ({ path, class: "changed", triggers: true, desired, ...more });
const quiet = (path, name) => ({ path, class: name, triggers: false, observed: 1 });
const planOf = (fields, more = {}) => ({
  ...{ verdict: "update", verified: true, fields, impacts: [] },
  ...{ desired: deployment, observed: deployment, predicted: null, ...more },
});
const vote = (person, groups = [], more = {}) => ({
  ...{ person, name: person, email: null, groups, at: NOW, automatic: false, waives: [] },
  ...more,
});
const parse = (policies) => policiesSchema.parse(policies.map((policy, index) => ({ name: `p${index}`, ...policy })));
const judged = (policies, { now = NOW, plan = planOf([changed("spec.replicas")]), ...facts } = {}) =>
  judge(parse(policies), { place, plans: [plan], submitters: [], votes: [], ...facts }, now);
const needs = (policies, ...votes) => judged(policies, { votes }).approval.needs;
const matches = (match, facts) => judged([{ match, approvals: 2 }], facts).approval.policies.length > 0;

test("a fight stops automatic approval of its field, and voids one that is not yet written", () => {
  const policies = [{ automatic: true }];
  const plan = planOf([changed(`${CONTAINERS}[name=web].image`, "web:2")]);
  expect(judged(policies, { plan, fought: ["spec.replicas"] }).automaticBy).toEqual(["p0"]);
  for (const path of [CONTAINERS, `${CONTAINERS}[name=web].image`]) {
    const stopped = judged(policies, { plan, fought: [path], votes: [vote("", [], { automatic: true })] });
    const reason = expect.stringContaining(`fight over ${path}`);
    expect(stopped).toMatchObject({ automaticBy: [], lapsed: [{ reason }], approval: { notAutomatic: reason } });
    expect(stopped.approval.needs).not.toBeNull();
  }
  expect(judged(policies, { fought: ["spec.replicas"], votes: [vote("ann")] }).approval.needs).toBeNull();
});

describe("matching", () => {
  test.each([
    [{ clusters: ["eu"], namespaces: ["sh*"], sources: ["app"], kinds: ["deployment"], verdicts: ["update"] }, true],
    [{ kinds: ["Deployment.apps"] }, true],
    [{ kinds: ["Deployment.example.com"] }, false],
    [{ clusters: ["eu"], namespaces: ["bank"] }, false],
    [{ sources: ["other"] }, false],
    [{ verdicts: ["create"] }, false],
    [{ impacts: ["restart"] }, false],
  ])("%j: %s", (match, expected) => expect(matches(match)).toBe(expected));

  test("a Namespace is guarded like its content, and not trusted like it", () => {
    const namespace = { place: { ...place, apiVersion: "v1", kind: "Namespace", namespace: null, name: "shop" } };
    expect(matches({ namespaces: ["shop"] }, namespace)).toBe(true);
    expect(judged([{ match: { namespaces: ["shop"] }, automatic: true }], namespace).automaticBy).toEqual([]);
  });

  test.each([
    ["at it", changed(`${CONTAINERS}[name=web].image`), true],
    ["a ride-along", quiet(`${CONTAINERS}[name=web].image`, "ride-along"), true],
    ["not written", quiet(`${CONTAINERS}[name=web].image`, "ignored"), false],
    ["beside it", changed(`${CONTAINERS}[name=web].args`), false],
    ["named by position", changed(`${CONTAINERS}[0].image`), true],
    ["above it, adding it", changed(CONTAINERS, [web]), true],
    ["above it, removing it", changed(CONTAINERS, [], { observed: [web] }), true],
    ["above it, without it", changed(CONTAINERS, [{ name: "web" }]), false],
  ])("a path, and a field %s", (_, field, expected) => {
    for (const item of ["*", "0", "name=web"])
      expect(matches({ paths: [`${CONTAINERS}[${item}].image`] }, { plan: planOf([field]) })).toBe(expected);
  });

  test.each([
    ["create", { observed: null }],
    ["recreate", {}],
    ["delete", { desired: null }],
  ])("a %s writes or removes every field that the object has", (verdict, sides) => {
    const plan = planOf([], { verdict, ...sides });
    expect(matches({ paths: ["spec.replicas"] }, { plan })).toBe(true);
    expect(matches({ paths: ["spec.paused"] }, { plan })).toBe(false);
  });

  test("a viewer sees no name that is out of their reach", () => {
    const [policy] = parse([{ match: { namespaces: ["sh*", "bank"] }, approvals: 2 }]);
    expect(withinGrants(policy, [{ role: "viewer", namespaces: ["shop"] }]).match.namespaces).toEqual(["sh*"]);
    expect(withinGrants(policy, [{ role: "viewer", namespaces: ["docs"] }])).toBeNull();
  });
});

describe("the quorum", () => {
  test("is one approval where no policy asks for people", () => {
    expect([needs([]), needs([], vote("ann"))]).toEqual(["0 of 1", null]);
  });

  test("keeps its last place for a group that is missing", () => {
    const policies = [{ approvals: 2, including: ["sre"] }];
    expect(needs(policies, vote("ann"))).toBe("1 of 2, needs someone from sre");
    expect(needs(policies, vote("ann"), vote("bo"))).toBe("1 of 2, needs someone from sre");
    expect(needs(policies, vote("cy", ["sre"]))).toBe("1 of 2");
    expect(needs(policies, vote("ann"), vote("cy", ["sre"]))).toBeNull();
  });

  test("must satisfy every policy", () => {
    const policies = [{ approvals: 2, from: ["dev", "sre"] }, { from: ["security"] }, { automatic: true }];
    expect(needs(policies, vote("ann"))).toBe("0 of 2, needs 2 people from dev or sre and someone from security");
    expect(needs(policies, vote("ann", ["dev"]), vote("bo", ["sre"]))).toBe("0 of 1, needs someone from security");
    expect(needs(policies, vote("ann", ["dev"]), vote("bo", ["sre", "security"]))).toBeNull();
  });

  test("leaves out a submitter, known as a person or by a commit's email, and whoever has no address to compare", () => {
    const submitters = [vote("ann"), vote("git:Bo@example.com", [], { email: "Bo@example.com" })];
    const votes = [
      vote("ann"),
      vote("bo", [], { email: "bo@example.com" }),
      vote("cy", [], { email: "cy@example.com" }),
      vote("di"),
    ];
    expect(judged([{ notBySubmitter: true }], { submitters, votes }).approval.approvers).toEqual([
      { person: "cy", name: "cy" },
    ]);
  });

  test("does not take the admin token for a second person, nor for someone other than the submitter", () => {
    expect(needs([{ approvals: 2 }], vote("ann"), vote("admin"))).toBe("1 of 2");
    expect(needs([{ notBySubmitter: true }], vote("admin"))).toBe("0 of 1");
    expect(needs([{ approvals: 1 }], vote("admin"))).toBeNull();
    expect(needs([{ approvals: 2 }], vote("admin", [], { waives: ["p0"] }))).toBeNull();
  });

  test("drops an approval after the shortest lifetime", () => {
    const policies = [{ expiresAfter: "2h" }, { expiresAfter: "1h" }];
    const at = (now) => judged(policies, { votes: [vote("ann")], now });
    expect(at(NOW + HOUR - 1)).toMatchObject({ approval: { needs: null }, changesAt: NOW + HOUR });
    expect(at(NOW + HOUR)).toMatchObject({ approval: { needs: "0 of 1" }, lapsed: [{ reason: "It expired." }] });
  });

  test("an override sets aside only the policies that matched when it was given", () => {
    const override = vote("root", [], { waives: ["p0"] });
    expect(needs([{ approvals: 3 }], override)).toBeNull();
    expect(needs([{ approvals: 3 }, { approvals: 2 }], override)).toBe("1 of 2");
  });
});

describe("automatic approval", () => {
  const scaling = { match: { paths: ["spec.replicas"] }, automatic: true };
  const labels = { match: { paths: ["metadata.labels.team"] }, automatic: true };
  const replicas = changed("spec.replicas");

  test.each([
    ["every field is covered", [scaling], planOf([replicas, quiet("spec.paused", "foreign")]), true],
    [
      "two policies cover them together",
      [scaling, labels],
      planOf([replicas, changed("metadata.labels", { team: "a" })]),
      true,
    ],
    ["a parent holds more", [labels], planOf([changed("metadata.labels", { team: "a", tier: "b" })]), false],
    ["a ride-along is not covered", [scaling], planOf([replicas, quiet("spec.paused", "ride-along")]), false],
    ["it is a create, with more fields", [scaling], planOf([], { verdict: "create" }), false],
    ["it is a create, and no path is named", [{ automatic: true }], planOf([], { verdict: "create" }), true],
    ["it is unverified", [scaling], planOf([replicas], { verified: false }), false],
    ["another policy wants people", [scaling, { approvals: 1 }], planOf([replicas]), false],
    ["it is a recreate", [{ automatic: true }], planOf([replicas], { verdict: "recreate" }), false],
    ["it is a delete", [{ automatic: true }], planOf([], { verdict: "delete" }), false],
  ])("when %s", (_, policies, plan, expected) => {
    expect(judged(policies, { plan }).automaticBy.length > 0).toBe(expected);
  });

  test("by impact covers no change that also has another", () => {
    const restarts = [{ match: { impacts: ["restart"] }, automatic: true }];
    const having = (...kinds) => ({ plan: planOf([replicas], { impacts: kinds.map((kind) => ({ kind })) }) });
    expect(judged(restarts, having("restart")).automaticBy).toEqual(["p0"]);
    expect(judged(restarts, having("restart", "data-loss")).automaticBy).toEqual([]);
    expect(judged([{ automatic: true }], having("restart")).automaticBy).toEqual(["p0"]);
    expect(judged([{ automatic: true }], having("data-loss")).automaticBy).toEqual([]);
  });

  test("undoes only what a policy with selfHeal covers", () => {
    const plan = planOf([{ ...replicas, reverts: true }, changed("metadata.labels.team")]);
    const by = (...policies) => judged(policies, { plan }).automaticBy;
    expect(by(scaling, { ...labels, selfHeal: true })).toEqual([]);
    expect(by({ ...scaling, selfHeal: true }, labels)).toEqual(["p0", "p1"]);
    const create = { plan: planOf([], { verdict: "create" }), wasLive: true };
    expect(judged([{ automatic: true }], create).approval.notAutomatic).toContain("deleted");
    expect(judged([{ automatic: true, selfHeal: true }], create).automaticBy).toEqual(["p0"]);
  });

  test("lapses with its policy", () => {
    const votes = [vote("", [], { automatic: true })];
    expect(judged([], { votes, plans: [] })).toMatchObject({ approval: { needs: "0 of 1" }, lapsed: [{}] });
  });
});

describe("a freeze", () => {
  const at = (freeze, time) => {
    const { approval, changesAt } = judged([{ freeze }], { now: Date.parse(time) });
    return [approval.frozen !== null, changesAt === Infinity ? null : new Date(changesAt).toISOString().slice(0, 16)];
  };

  test("recurs by the clock of its time zone, summer and winter", () => {
    const weekend = [{ cron: "0 18 * * FRI", duration: "60h", timeZone: "Europe/Berlin" }];
    expect(at(weekend, "2030-06-07T15:59:59Z")).toEqual([false, "2030-06-07T16:00"]);
    expect(at(weekend, "2030-06-07T16:00:00Z")).toEqual([true, "2030-06-10T04:00"]);
    expect(at(weekend, "2030-06-10T03:59:59.500Z")).toEqual([true, "2030-06-10T04:00"]);
    expect(at(weekend, "2030-06-10T04:00:00Z")).toEqual([false, "2030-06-14T16:00"]);
    expect(at(weekend, "2030-12-06T16:30:00Z")).toEqual([false, "2030-12-06T17:00"]);
  });

  test("lasts through starts that overlap", () => {
    const days = [{ cron: "0 0 * * SAT,SUN", duration: "1d", timeZone: "UTC" }];
    expect(at(days, "2030-06-08T10:00:00Z")).toEqual([true, "2030-06-10T00:00"]);
  });

  test("ends with the last of those that follow it with no gap, in any policy", () => {
    const day = (number) => `2030-12-${number}T00:00:00.000Z`;
    const once = (from, until) => ({ freeze: [{ from: day(from), until: day(until) }] });
    const nightly = { freeze: [{ cron: "0 0 * * *", duration: "6h", timeZone: "UTC" }] };
    const { approval } = judged([once(20, 22), once(21, 24), nightly, once(25, 28)], { now: Date.parse(day(20)) });
    expect(approval.frozen.until).toBe("2030-12-24T06:00:00.000Z");
  });

  test("happens once", () => {
    const once = [{ from: "2030-12-24T00:00:00+01:00", until: "2030-12-27T00:00:00+01:00" }];
    expect(at(once, "2030-12-23T22:59:00Z")).toEqual([false, "2030-12-23T23:00"]);
    expect(at(once, "2030-12-23T23:00:00Z")).toEqual([true, "2030-12-26T23:00"]);
    expect(at(once, "2030-12-26T23:00:00Z")).toEqual([false, null]);
  });
});

test.each([
  [{}, "asks for nothing"],
  [{ approvals: 2, selfHeal: true }, "Only an automatic policy"],
  [{ automatic: true, approvals: 2 }, "cannot both"],
  [{ automatic: true, match: { verdicts: ["delete"] } }, "never automatic"],
  [{ approvals: 2, match: { impacts: ["restarts"] } }, "Invalid option"],
  [{ approvals: 2, match: { paths: ["spec..x"] } }, "not a field path"],
  [{ expiresAfter: "soon" }, "Give a duration"],
  [{ freeze: [{ cron: "0 18 * * 5", duration: "1h", timeZone: "Mars/Base" }] }, "Name a time zone"],
  [{ freeze: [{ cron: "2030-01-01T00:00:00", duration: "1h", timeZone: "UTC" }] }, "CronPattern"],
  [{ freeze: [{ cron: "0 0 31 2 *", duration: "1h", timeZone: "UTC" }] }, "No date fits"],
  [{ freeze: [{ from: "2030-01-02T00:00:00Z", until: "2030-01-01T00:00:00Z" }] }, "must be after"],
])("refuses the policy %j", (policy, message) => expect(() => parse([policy])).toThrow(message));
