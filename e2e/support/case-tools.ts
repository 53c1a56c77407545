import { expect } from "vitest";
import { printJson } from "../../lib/manifest/json-text";
import { until } from "./until";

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

/** `plan` of driftgate/plan, as an operator uses it. The cluster gives the observed object and takes the write. */
export function libraryTool(plan, { admin }) {
  const manager = "case-operator";
  let previous;
  return async function review(manifest, namespace, rules) {
    const desired = { ...manifest, metadata: { namespace, ...manifest.metadata } };
    const { items } = await admin.send("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions");
    const [group] = desired.apiVersion.split("/");
    const crd = items.find(({ spec }) => spec.group === group && spec.names.kind === desired.kind);
    const observed = await admin.get(desired);
    const { patch, object, ...shown } = plan({ desired, observed, previous, rules, crd, fieldManager: manager });
    if (shown.verdict === "in-sync") previous = desired;
    async function apply() {
      if (shown.verdict === "recreate") {
        await admin.delete(desired);
        await until("the old object to go", async () => !(await admin.get(desired)));
      }
      try {
        await (patch ? admin.patch(desired, "json", patch, { manager }) : admin.create(object, { manager }));
      } catch (error) {
        if (error.body?.reason !== "Conflict") throw error;
        // A controller wrote the status meanwhile, and the guard held. An operator then plans again.
        const again = await review(manifest, namespace, rules);
        expect(again.plan.verdict).toBe("update");
        await again.apply();
      }
      previous = desired;
    }
    return { plan: shown, apply };
  };
}
