import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson, printJson } from "../manifest/json-text";
import { MASKED, MASKED_CHANGED } from "../manifest/secret";
import { groupChanges } from "./group-changes";
import { groupedChangesSchema } from "./group-schemas";
import { changeOf } from "./group-summary";

const VERSION = 'metadata.labels["app.kubernetes.io/version"]';
const RESTART = { kind: "restart", message: "Pods restart in a rolling update.", paths: [] };
const sha256 = (text) => createHash("sha256").update(text).digest("base64url");
const changed = (path, observed, desired) => ({ path, class: "changed", triggers: true, observed, desired });
const rider = (path, predicted) => ({ path, class: "ride-along", triggers: false, predicted });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The summary is stored as text, so it takes the same way here. */
function member(kind, name, fields, rest = {}) {
  const plan = { verdict: "update", verified: true, impacts: [], problems: [], predicted: {}, fields, ...rest };
  const change = parseJson(printJson(changeOf(plan, sha256)));
  return { id: `${kind}-${name}`, object: { apiVersion: "v1", kind, namespace: "shop", name }, change };
}

const groupsOf = (...members) => groupedChangesSchema.parse(groupChanges(members)).groups;
/** Enough distinct changes, none like another, that similar ones fold. */
const CROWD = times(21, (index) => member(`Other${index}`, "x", [changed("spec.size", 0, index + 1)]));
const crowded = (...members) => groupsOf(...members, ...CROWD).filter(({ title }) => !title.startsWith("Other"));

test("an object counts once, however many reconciliations it has had", () => {
  const again = (one, count) => times(count, (index) => ({ ...one, id: `${one.id}-${index}` }));
  const { groups, impacts } = groupChanges([
    ...again(member("Secret", "old", [], { verdict: "delete" }), 5),
    ...again(member("Service", "web", [changed(VERSION, "1", "2")]), 3),
  ]);
  expect(impacts.map(({ message }) => message)).toEqual(["1 object is deleted", "1 object changes only a label"]);
  expect(groups.at(-1).title).toBe("Service shop/web, 3 times");
});

test("hooks share a row only with hooks of their phase", () => {
  const create = (name, hook) => {
    const one = member("Job", name, [], { verdict: "create" });
    return { ...one, id: `${name}-${hook}`, object: { ...one.object, hook } };
  };
  const { groups, impacts } = groupChanges([create("a", "pre"), create("b", "pre"), create("a", "post"), create("c")]);
  expect(groups.map(({ title }) => title)).toEqual(["Job shop/a", "2 Jobs run as hooks", "Job shop/c"]);
  expect(impacts.map(({ message }) => message)).toEqual(["3 hooks run", "1 object is created"]);
});

describe("identical changes", () => {
  test("seventy objects of several kinds with one label change are one row", () => {
    const members = times(70, (index) =>
      member(index % 2 ? "Service" : "Role", `n${index}`, [changed(VERSION, "1", "2")]),
    );
    const { groups, impacts } = groupChanges(members);
    expect(groups).toMatchObject([{ title: "70 objects change only a label", caveat: null }]);
    expect(groups[0].lines).toMatchObject([
      { paths: [VERSION], from: { value: "1" }, to: { value: "2" }, objects: 70 },
    ]);
    expect(impacts.map(({ message }) => message)).toEqual(["70 objects change only a label"]);
  });

  test("fields that are not written do not keep objects apart", () => {
    const allocated = (observed) => ({ path: "spec.clusterIP", class: "allocated", triggers: false, observed });
    const services = ["a", "b"].map((name) => member("Service", name, [changed(VERSION, "1", "2"), allocated(name)]));
    expect(groupsOf(...services)).toHaveLength(1);
  });

  const long = (end) => "x".repeat(5000) + end;
  const many = (last) => [...times(80, (index) => changed(`data.k${index}`, 1, 2)), changed("data.last", 1, last)];
  test.each([
    ["a value", [changed("data.a", 1, 2)], [changed("data.a", 1, 3)]],
    ["the old value", [changed("data.a", 0, 2)], [changed("data.a", 1, 2)]],
    ["a value's type", [changed("data.a", 1, 2)], [changed("data.a", 1, "2")]],
    ["null and absent", [changed("data.a", 1, null)], [changed("data.a", 1, undefined)]],
    ["the last bit of an integer", [changed("data.a", 1, 2n ** 62n)], [changed("data.a", 1, 2n ** 62n + 1n)]],
    ["the end of a long text", [changed("data.a", "", long("a"))], [changed("data.a", "", long("b"))]],
    ["a field past those that are kept", many(2), many(3)],
    ["a ride-along", [changed("data.a", 1, 2)], [changed("data.a", 1, 2), rider("data.b", 1)]],
    ["a ride-along's value", [rider("data.b", 1)], [rider("data.b", 2)]],
    ["drift", [changed("data.a", 1, 2)], [{ ...changed("data.a", 1, 2), class: "drifted" }]],
  ])("changes that differ in %s are two rows", (_, a, b) => {
    expect(groupsOf(member("ConfigMap", "a", a), member("ConfigMap", "b", b))).toHaveLength(2);
  });

  test.each([
    { impacts: [RESTART] },
    { verified: false },
    { problems: [{ severity: "warning", message: "Deprecated" }] },
  ])("a change with %o is never hidden among those without", (rest) => {
    const plain = times(3, (index) => member("Deployment", `n${index}`, [changed("spec.a", 0, index + 1)]));
    const odd = member("Deployment", "odd", [changed("spec.a", 0, 1)], rest);
    expect(crowded(...plain, odd).map(({ reconciliationIds }) => reconciliationIds.length)).toEqual([1, 3]);
  });

  test("masked values never make two Secrets identical, but a label does", () => {
    const secrets = (field) => ["a", "b", "c"].map((name) => member("Secret", name, [field]));
    const rotated = secrets(changed("data.password", MASKED, MASKED_CHANGED));
    expect(groupsOf(...rotated)).toHaveLength(3);
    expect(groupsOf(...secrets(changed("data", undefined, { password: MASKED })))).toHaveLength(3);
    expect(crowded(...rotated)).toMatchObject([{ caveat: expect.stringMatching(/^Not identical.*Masked values/) }]);
    expect(groupsOf(...secrets(changed(VERSION, "1", "2")))).toHaveLength(1);
  });

  test.each(["recreate", "delete"])("each %s stands alone, however crowded the revision", (verdict) => {
    const members = times(4, (index) => member("Job", `n${index}`, [changed("spec.a", 1, 2)], { verdict }));
    expect(crowded(...members).map(({ risk, title }) => `${risk} ${title}`)).toEqual(
      times(4, (index) => `danger Job shop/n${index}`),
    );
  });

  test("creates of different kinds are different changes", () => {
    const created = (kind, name) => member(kind, name, [], { verdict: "create" });
    const groups = groupsOf(
      created("NetworkPolicy", "a"),
      created("NetworkPolicy", "b"),
      created("ServiceAccount", "a"),
    );
    expect(groups.map(({ title }) => title)).toEqual(["ServiceAccount shop/a", "2 NetworkPolicies are created"]);
  });
});

describe("similar changes", () => {
  const labelled = times(9, (index) => member("Service", `n${index}`, [changed(VERSION, "1", `2.${index % 3}`)]));

  test("fold only in a crowded revision, into a row that shows each value", () => {
    expect(groupsOf(...labelled)).toHaveLength(3);
    const [group, ...others] = crowded(...labelled);
    expect(others).toEqual([]);
    expect(group.caveat).toBe("Not identical: 3 different changes.");
    expect(group.lines.map(({ to, objects }) => `${to.value} ${objects}`)).toEqual(["2.0 3", "2.1 3", "2.2 3"]);
    expect(group.variants.map((ids) => ids.length)).toEqual([3, 3, 3]);
  });

  test("show what they share, and count what they do not", () => {
    const dashboard = (index) =>
      member("ConfigMap", `n${index}`, [changed(VERSION, "1", "2"), changed(`data.d${index}`, "a", "b")]);
    expect(crowded(...times(12, dashboard))).toMatchObject([
      {
        title: "12 ConfigMaps change data",
        lines: [{ paths: [VERSION], objects: 12 }],
        caveat: "Not identical: 12 different changes to data. Not shown here: 12 more field changes.",
      },
    ]);
  });

  test("with consequences fold only if they change the very same fields", () => {
    const workload = (name, ...fields) =>
      member(
        "Deployment",
        name,
        fields.map((field) => changed(`spec.template.spec.containers[name=${name}].${field}`, 1, 2)),
        {
          impacts: [RESTART],
        },
      );
    const images = ["a", "b", "c"].map((name) => workload(name, "image"));
    const groups = crowded(...images, workload("d", "image", "securityContext.privileged"));
    expect(groups.map(({ title }) => title)).toEqual(["Deployment shop/d", "3 Deployments change image"]);
  });
});

describe("a row", () => {
  test("has one line for a label that moves in several places, and one for each ride-along", () => {
    const selector = 'spec.selector["app.kubernetes.io/version"]';
    const fields = [changed(VERSION, "1", "2"), changed(selector, "1", "2"), rider("spec.policy", "Always")];
    expect(groupsOf(member("Service", "a", fields))[0].lines).toMatchObject([
      { paths: [VERSION, selector] },
      { paths: ["spec.policy"], class: "ride-along", from: null, to: { value: "Always" } },
    ]);
  });

  test("shows where a long text differs, and says so if that is not all", () => {
    const filler = "-".repeat(10_000);
    const rowOf = (after) => groupsOf(member("ConfigMap", "a", [changed("data.a", `${filler}old${filler}`, after)]))[0];
    const once = rowOf(`${filler}new${filler}`);
    expect(once).toMatchObject({ caveat: null, lines: [{ to: { excerpt: expect.stringMatching(/^…-+new-+…$/) } }] });
    expect(rowOf(`${filler}new${filler}!`).caveat).toBe("Not shown here: the rest of long values.");
  });

  test("does not show a long insertion as replacing the text after it", () => {
    const fields = [changed("data.a", "before after", `before ${"new ".repeat(100)}after`)];
    expect(groupsOf(member("ConfigMap", "a", fields))[0].lines[0].from.excerpt).toBe("before …");
  });

  test("counts the fields that it has no room for, and its summary stays small", () => {
    const big = member(
      "ConfigMap",
      "a",
      times(2000, (index) => changed(`data.k${index}`, "", "x".repeat(1000))),
    );
    expect(groupsOf(big)[0].caveat).toContain("1992 more field changes");
    expect(printJson(big.change).length).toBeLessThan(20_000);
  });
});

test("the riskiest rows and consequences come first", () => {
  const impact = (kind) => ({ impacts: [{ kind, message: kind, paths: [] }] });
  const { groups, impacts } = groupChanges([
    member("A", "label", [changed(VERSION, "1", "2")]),
    member("B", "plain", [changed("data.a", 1, 2)]),
    member("C", "restart", [changed("spec.a", 1, 2)], impact("restart")),
    member("D", "restart", [changed("spec.a", 1, 2)], impact("restart")),
    member("E", "access", [changed("rules", 1, 2)], impact("access-gained")),
    member("F", "recreate", [changed("spec.a", 1, 2)], { verdict: "recreate", ...impact("recreate") }),
  ]);
  expect(groups.map(({ reconciliationIds }) => reconciliationIds[0][0]).join("")).toBe("FECBA");
  expect(impacts.map(({ message }) => message)).toEqual([
    "1 object is deleted and created again",
    "1 role or binding gains access",
    "2 workloads restart",
    "1 object changes its content",
    "1 object changes only a label",
  ]);
});

test("whatever their order, members are each in one group, which has a caveat unless it shows all their edits", () => {
  const field = fc.tuple(fc.constantFrom(VERSION, "data.a", "data.b", "spec.a"), fc.nat(5));
  const shape = fc.tuple(
    fc.constantFrom("A", "B"),
    fc.uniqueArray(field, { minLength: 1, selector: ([path]) => path }),
  );
  fc.assert(
    fc.property(fc.array(shape, { maxLength: 80, size: "max" }), (shapes) => {
      const members = shapes.map(([kind, fields], index) =>
        member(
          kind,
          `n${index}`,
          fields.map(([path, value]) => changed(path, "old", value)),
        ),
      );
      const groups = groupsOf(...members);
      expect(groupsOf(...members.toReversed())).toEqual(groups);
      expect(groups.flatMap((group) => group.reconciliationIds).sort()).toEqual(members.map(({ id }) => id).sort());
      for (const { lines, reconciliationIds } of groups.filter(({ caveat }) => caveat === null)) {
        const shown = lines.flatMap(({ paths, to }) => paths.map((path) => [path, to.value])).sort();
        for (const id of reconciliationIds) expect(shapes[Number(id.slice(3))][1].toSorted()).toEqual(shown);
      }
    }),
    { numRuns: 30 },
  );
});
