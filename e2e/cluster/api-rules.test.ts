import { describe, expect, test } from "vitest";
import { configMap } from "../support/engine";
import { checked, coloured, secret, reviewServer } from "../support/review-api";

const { cluster, server, api, sourceOf, history, problem } = reviewServer();

describe("keeping a field", () => {
  const path = "data.colour";

  /** `a` and `b` have their colour edited by hand, `b` also its size, and `c` has its colour set by a controller. */
  async function drifted() {
    const objects = ["a", "b", "c"].map((name) => coloured(name, "blue", { size: "1" }));
    const made = await sourceOf(objects, objects);
    await made.edit("a", { colour: "red" });
    await made.edit("b", { colour: "red", size: "2" });
    await made.edit("c", { colour: "red" }, "painter");
    await api.call("POST", `/sources/${made.source}/refresh`);
    const objectId = (await made.open("a")).object.id;
    const rules = `/sources/${made.source}/rules`;
    const preview = async (scope) =>
      checked(
        "POST /sources/{name}/rules/preview",
        await api.call("POST", `${rules}/preview`, { objectId, path, scope }),
      );
    return { ...made, objects, objectId, rules, preview };
  }

  test("a preview lists all that each scope would silence, and changes nothing", async () => {
    const { source, preview, verdict, rules, objectId } = await drifted();
    const silenced = async (scope) =>
      (await preview(scope)).items.map(({ object, fields, inSync }) => [
        object.name,
        ...fields.map((f) => f.path),
        inSync,
      ]);

    expect(await silenced("object")).toEqual([["a", path, true]]);
    expect(await silenced("kind")).toEqual([
      ["a", path, true],
      ["b", path, false],
      ["c", path, true],
    ]);
    expect(await silenced("manager")).toEqual([
      ["a", path, true],
      ["b", path, "data.size", true],
    ]);
    expect((await preview("manager")).rule).toEqual({ compare: "keep", managers: ["kubectl-edit"] });
    const quiet = { objectId, path: "data.size", scope: "kind" };
    expect(await problem("POST", `${rules}/preview`, quiet)).toMatchObject({ status: 400 });

    expect(await verdict("a")).toBe("update");
    expect(await cluster.audit.writes({ namespace: source, user: "driftgate" })).toEqual([]);
  });

  test("the rule is the caller's, needs a reason, and outlasts a pipeline's PUT", async () => {
    const { source, preview, verdict, rules, push, objects } = await drifted();
    const rule = { ...(await preview("object")).rule, createdBy: "someone else" };
    expect(await problem("POST", rules, { rule, reason: " " })).toMatchObject({ errors: [{ path: ["reason"] }] });
    const past = { rule, reason: "Late", expiresAt: "2020-01-01T00:00:00Z" };
    expect(await problem("POST", rules, past)).toMatchObject({ status: 400 });

    const [kept] = (await api.call("POST", rules, { rule, reason: "Hotfix" })).rules;
    expect(kept).toMatchObject({ createdBy: "admin", reason: "Hotfix" });
    expect(await history(`source=${source}&type=rules-changed`)).toMatchObject([{ by: "admin", comment: "Hotfix" }]);

    const declared = { compare: "ignore", managers: ["painter"] };
    await push(objects, { rules: [{ ...declared, createdBy: "someone else" }] });
    expect(await api.get(rules)).toEqual({ rules: [declared, kept], declared: 1, version: expect.any(String) });
    expect([await verdict("a"), await verdict("c")]).toEqual(["in-sync", "in-sync"]);
    await push(objects);
    expect(await api.get(`/sources/${source}`)).toMatchObject({ rules: [], keptRules: [kept] });
    expect([await verdict("a"), await verdict("c")]).toEqual(["in-sync", "update"]);
  });

  test("a rule that expires gives the drift back by itself", async () => {
    const { preview, open, rules } = await drifted();
    const [first, { rule }] = [await open("a"), await preview("object")];
    const expiresAt = new Date(Date.now() + 3000).toISOString();
    await api.call("POST", rules, { rule, reason: "For now", expiresAt });
    expect((await api.get(`/reconciliations/${first.id}`)).state).toBe("resolved");
    expect(Date.parse((await open("a")).createdAt)).toBeGreaterThanOrEqual(Date.parse(expiresAt));
  });

  test("an edit points at its bad keys, signs only what changed, and never overwrites another", async () => {
    const { source, push } = await sourceOf([]);
    const rules = `/sources/${source}/rules`;
    const [declared, mine] = ["data.a", "data.b"].map((one) => ({ compare: "ignore", paths: [one] }));
    await push([], { rules: [declared] });
    const { version } = await api.get(rules);

    const refusal = await problem("PUT", rules, { version, rules: [{ ...mine, paths: ["a", "b["], mtach: {} }] });
    expect(refusal.errors.map((error) => error.path.join()).sort()).toEqual(["rules,0,mtach", "rules,0,paths,1"]);

    await push([], { rules: [declared] });
    const saved = await api.call("PUT", rules, { version, rules: [declared, mine] });
    expect(saved).toMatchObject({ declared: 1, rules: [declared, { ...mine, createdBy: "admin" }] });
    expect(await problem("PUT", rules, { version, rules: [] })).toMatchObject({ status: 409, code: "stale-rules" });
    expect(await api.call("PUT", rules, { version: saved.version, rules: saved.rules })).toEqual(saved);
  });
});

describe("a comparison", () => {
  const texts = (desired, observed) => ({ desired: JSON.stringify(desired), observed: JSON.stringify(observed) });
  const pair = texts(
    [coloured("pasted", "blue"), secret("new-canary")],
    [coloured("pasted", "red"), secret("old-canary")],
  );

  test("plans each pasted object, masked, and keeps and logs nothing", async () => {
    const answer = checked("POST /compare", await api.call("POST", "/compare", pair));
    expect(answer.items).toMatchObject([
      { verdict: "update", verified: false, patch: [{ value: "blue" }] },
      { verdict: "update" },
    ]);
    expect(JSON.stringify(answer)).not.toMatch(new RegExp(`canary|${btoa("new-canary")}`));
    expect((await api.get("/objects?q=pasted")).items).toEqual([]);
    expect(server.output()).not.toContain("pasted");
  });

  test.each([
    [[{ compare: "ignore", paths: ["data.colour"] }], "in-sync"],
    ["- {compare: ignore, paths: [data.colour]}", "in-sync"],
    ['- {compare: ignore, paths: [data.colour], expiresAt: "2020-01-01T00:00:00Z"}', "update"],
  ])("under the rules %j is %s", async (rules, verdict) => {
    expect((await api.call("POST", "/compare", { ...pair, rules })).items[0].verdict).toBe(verdict);
  });

  test.each(["desired", "observed", "crd", "rules"])("says where %s cannot be read", async (input) => {
    const refusal = await problem("POST", "/compare", { ...pair, [input]: "[]\n---\n\nkind: a: b\n" });
    expect(refusal).toMatchObject({ status: 400, input, document: 2, line: 4, detail: expect.stringContaining(input) });
  });

  test("refuses more than its limits", async () => {
    const many = texts(Array(1001).fill(configMap("a")), []);
    expect(await problem("POST", "/compare", many)).toMatchObject({ status: 413, input: "desired" });
    expect(await problem("POST", "/compare", { ...pair, crd: " ".repeat(8 << 20) })).toMatchObject({ status: 413 });
  });
});
