import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { findBinaries } from "../../lib/sandbox/binaries";
import { kubectlOn, runProgram } from "../../lib/sandbox/programs";
import { spawnDriftgate, startDemo } from "../support/driftgate";
import { renderersFolder } from "../support/programs";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { until } from "../support/until";

const home = temporaryFolder();
let demo, kubectl;

// As with the envtest release, which has no controller manager.
beforeAll(async () => {
  const [all, bin] = [await findBinaries({ env: process.env, say: console.log }), join(home, "bin")];
  mkdirSync(bin);
  for (const name of ["etcd", "kube-apiserver", "kubectl"]) symlinkSync(join(all, name), join(bin, name));
  demo = await startDemo({ env: { KUBEBUILDER_ASSETS: bin } });
  kubectl = kubectlOn(join(bin, "kubectl"), demo.kubeconfig);
}, 180_000);
afterAll(async () => {
  await demo?.stop();
  removeFolder(home);
});

/** `driftgate drift`, as a service account that has only this role. */
async function driftAs(role) {
  await kubectl(["create", "serviceaccount", role]);
  await kubectl(["create", "clusterrolebinding", role, `--clusterrole=${role}`, `--serviceaccount=default:${role}`]);
  await kubectl(["config", "set-credentials", role, `--token=${(await kubectl(["create", "token", role])).trim()}`]);
  await kubectl(["config", "set-context", role, "--cluster=sandbox", `--user=${role}`]);
  const drift = spawnDriftgate(["drift", "--kubeconfig", demo.kubeconfig, "--context", role]);
  expect(await drift.exited, drift.output()).toBe(1);
  return drift.output();
}

test("the role in Getting started sees every hand edit, and can neither write nor run commands", async () => {
  const guide = readFileSync(new URL("../../docs/start/getting-started.md", import.meta.url), "utf8");
  await kubectl(["apply", "-f", "-"], /```yaml\n(apiVersion: rbac[^]*?)```/.exec(guide)[1]);
  const output = await driftAs("drift-reader");

  expect(output).toMatch(
    /Deployment payments\/payments-api: edited by kubectl-set[^]*"registry.example\/payments:3.2.0"/,
  );
  expect(output).toContain("Service search/search: edited by kubectl-patch");
  const may = (...action) => kubectl(["auth", "can-i", "--context=drift-reader", ...action]).catch(() => "no");
  for (const action of [
    ["patch", "configmaps"],
    ["get", "pods", "--subresource=exec"],
    ["get", "nodes", "--subresource=proxy"],
  ])
    expect(await may(...action)).toBe("no");
});

test("without Secrets, a release's edit still shows, but not what Helm deployed", async () => {
  // What a controller manager would gather into `view`.
  const { rules } = JSON.parse(await kubectl(["get", "clusterrole", "system:aggregate-to-view", "-o", "json"]));
  const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata: { name: "viewer" }, rules };
  await demo.admin.create(role);
  const output = await driftAs("viewer");

  expect(output).toContain("Deployment payments/payments-api: edited by kubectl-set");
  expect(output).not.toContain("payments:3.2.0");
});

test("Helm takes the release for its own, and carries on once the edit is put back", async () => {
  const helm = async (...args) =>
    runProgram(join(await renderersFolder(), "helm"), [...args, "-n", "payments"], {
      env: { HOME: home, KUBECONFIG: demo.kubeconfig },
    });
  expect(JSON.parse(await helm("list", "-o", "json"))).toMatchObject([{ chart: "payments-3.2.0", status: "deployed" }]);
  expect(
    (await demo.api.approve(await demo.api.reconciliation({ kind: "Deployment", name: "payments-api" }))).state,
  ).toBe("applied");
  await helm("rollback", "payments", "1");
  expect(JSON.parse(await helm("history", "payments", "-o", "json"))).toHaveLength(2);
});

test("with no controller manager, the release still ends healthy", async () => {
  const { revisionId } = await demo.api.get("/sources/billing");
  const { items } = await demo.api.get("/reconciliations?source=billing");
  expect(items.map(({ object }) => object.name).sort()).toEqual(["invoices", "migrate"]);
  await demo.api.call("POST", "/reconciliations/approve", { items: items.map(({ id, digest }) => ({ id, digest })) });
  await until("the outcome", async () => (await demo.api.get(`/revisions/${revisionId}`)).outcome === "healthy");
  expect(demo.output()).toContain("a stand-in for the kubelet");
});
