import { expect } from "vitest";
import { printJson } from "../../lib/manifest/json-text";

// A tool reviews one manifest, and gives its plan and a way to apply it.

/** Driftgate, through its HTTP API, with a source for each namespace. */
export const driftgateTool = (api) => async (object, namespace, rules) => {
  await api.push(namespace, [object], { namespace, rules });
  await api.call("POST", `/sources/${namespace}/refresh`);
  const { plan, reconciliationId } = await api.object({ source: namespace });
  expect(plan.verified, printJson(plan.problems)).toBe(true);
  async function apply() {
    const outcome = await api.approve(await api.get(`/reconciliations/${reconciliationId}`));
    expect(outcome.state, outcome.message).toBe("applied");
  }
  return { plan, apply };
};

/** `kubectl diff` and `kubectl apply`. Its plan is a verdict alone. */
export const kubectlTool = (cluster, flags) => async (object, namespace) => {
  const run = (verb) => cluster.kubectl([verb, ...flags, "-n", namespace, "-f", "-"], printJson(object));
  const exists = await cluster.admin.get({ ...object, metadata: { namespace, ...object.metadata } }).catch(() => null);
  const verdict = await run("diff").then(
    () => "in-sync",
    (error) => (error.cause?.code !== 1 ? "refused" : exists ? "update" : "create"),
  );
  return { plan: { verdict }, apply: () => run("apply") };
};
