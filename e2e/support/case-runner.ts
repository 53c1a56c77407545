import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { printJson } from "../../lib/manifest/json-text";
import { lookUp, predictable, within } from "./case-paths";

/** Plays a case of e2e/cases on a cluster with one of the tools of case-tools.ts, and checks all that it expects. */
export async function runCase(story, namespace: string, cluster, tool) {
  const { desired, rules = [], expect: expected } = story;
  const placed = (object) => ({ ...object, metadata: { namespace, ...object.metadata } });
  const live = () => cluster.admin.get(placed(desired));
  const review = (object) => tool(object, namespace, rules);

  async function replay({ by: manager, object, subresource, ...write }) {
    if (manager === "tool") {
      const { plan, apply } = await review(object);
      expect(["create", "update", "in-sync"]).toContain(plan.verdict);
      return plan.verdict === "in-sync" || apply();
    }
    if (manager === "kubectl-apply") return cluster.kubectl(["apply", "-n", namespace, "-f", "-"], printJson(object));
    const [[how, body]] = Object.entries(write);
    if (how === "create" || how === "apply") return cluster.admin[how](placed(body), { manager, subresource });
    return cluster.admin.patch(placed(desired), how, body, { manager, subresource });
  }

  for (const object of story.setup ?? []) {
    if (object.kind === "CustomResourceDefinition") await cluster.installCrd(object);
    else await cluster.admin.apply(placed(object), { manager: "setup" });
  }
  for (const step of story.history ?? []) await replay(step);
  await sleep(1000 * (story.settleSeconds ?? 0));

  const before = await live();
  const { plan, apply } = await review(desired);
  expect(predictable(await live()), "planning writes nothing").toEqual(predictable(before));
  // kubectl cannot tell the two apart, so its refusal counts as the right answer to either.
  if (plan.verdict === "refused" && ["recreate", "invalid"].includes(expected.verdict)) return;
  checkPlan(plan, expected);
  if (["in-sync", "invalid"].includes(expected.verdict)) return;

  await apply();
  const after = await live();
  checkOutcome(before, after, expected);
  if ("predicted" in plan && expected.verdict === "update" && desired.kind !== "Secret") {
    expect(predictable(after), "the prediction").toEqual(predictable(plan.predicted));
  }
  checkPlan((await review(desired)).plan, { verdict: "in-sync" });
}

function checkPlan(plan, { verdict, triggers, classes = {}, problems = [], hidden = [], impacts }) {
  if (!plan.fields) return expect(plan.verdict).toBe(verdict);
  const triggering = plan.fields.filter((field) => field.triggers).map(({ path }) => path);
  expect(plan.verdict, printJson({ triggering, problems: plan.problems })).toBe(verdict);
  if (triggers) {
    const unexpected = triggering.filter((path) => !triggers.some((wanted) => within(path, wanted)));
    const missed = triggers.filter((wanted) => !triggering.some((path) => within(path, wanted)));
    expect({ unexpected, missed }).toEqual({ unexpected: [], missed: [] });
  }
  for (const [path, wanted] of Object.entries(classes)) {
    const found = plan.fields.filter((field) => within(field.path, path)).map((field) => field.class);
    expect([...new Set(found)], path).toEqual([wanted]);
  }
  for (const text of problems) expect(plan.problems.map(({ message }) => message).join("\n")).toContain(text);
  for (const text of hidden) expect(printJson(plan)).not.toContain(text);
  if (impacts) expect(plan.impacts.map(({ kind }) => kind).sort()).toEqual(impacts.toSorted());
}

function checkOutcome(before, after, { after: values = {}, absent = [], kept = [] }) {
  for (const [path, value] of Object.entries(values)) expect(lookUp(after, path), path).toEqual(value);
  for (const path of absent) expect(lookUp(after, path), path).toBeUndefined();
  for (const path of kept) {
    expect(lookUp(before, path), `${path} beforehand`).toBeDefined();
    expect(lookUp(after, path), path).toEqual(lookUp(before, path));
  }
}
