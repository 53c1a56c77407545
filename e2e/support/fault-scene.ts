import { expect, onTestFinished } from "vitest";
import { startServe } from "./driftgate";
import { configMap, inNamespace, startTestEngine } from "./engine";
import { faultyProxy } from "./faulty-proxy";
import type { TestCluster } from "./test-cluster";
import { until } from "./until";

export const EVERYTHING = [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }];
const PATIENT = { timeout: 90_000, interval: 400 };

/** `driftgate serve` behind a faulty proxy, as a service account whose token and rights the API server judges. */
export async function serveBehindProxy(cluster: TestCluster) {
  const user = await cluster.restrictedUser(EVERYTHING);
  const account = user.user.split(":").at(-1);
  let closeProxy;
  const proxy = await faultyProxy(cluster.kubeconfig, { ownTokens: true, closeWith: (close) => (closeProxy = close) });

  /** Writes a new token to the kubeconfig. Deleting the Secret that it is bound to ends it. */
  async function signIn() {
    const secret = await cluster.admin.create({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { generateName: "login-" },
    });
    const boundObjectRef = { apiVersion: "v1", kind: "Secret", name: secret.metadata.name };
    const path = `/api/v1/namespaces/default/serviceaccounts/${account}/token`;
    const { token } = (await cluster.admin.send("POST", path, { spec: { boundObjectRef } })).status;
    return { secret, kubeconfig: proxy.kubeconfigFor({ token }) };
  }
  const login = await signIn();
  const { api, stop } = await startServe({ kubeconfig: login.kubeconfig });
  const problem = async () => (await api.get("/overview")).clusters[0].problem;

  /** A source of these manifests in a new namespace, for the length of one test. */
  async function source(namespace: string, manifests: object[]) {
    await api.push(namespace, manifests, { namespace });
    onTestFinished(async () => void (proxy.setFault(null), await api.call("DELETE", `/sources/${namespace}`)));
    // Plans tell drift from change by what was once in sync, so the fresh start needs the same past.
    const twin = await startTestEngine({ kubeconfig: cluster.kubeconfig, namespace });
    await twin.push(manifests);
    await twin.stop();
    const rows = async () => (await api.get(`/objects?source=${namespace}`)).items;
    const object = (name) => api.object({ source: namespace, name });
    const byName = async (listed, valueOf) =>
      Object.fromEntries(await Promise.all(listed.map(async (row) => [row.name, await valueOf(row)])));
    const verdicts = async () => byName(await rows(), ({ verdict }) => verdict);

    return {
      object,
      verdicts,
      /** Waits for these verdicts, for the plans of an engine that starts now, and for the notice to go. */
      async expectFresh(expected: object) {
        await expect.poll(verdicts, PATIENT).toEqual(expected);
        const fresh = await startTestEngine({ kubeconfig: cluster.kubeconfig, dataDir: twin.dataDir });
        await fresh.sources.refresh("app");
        const theirs = await byName(await fresh.rows(), async ({ name }) => comparable(await fresh.object(name)));
        await fresh.stop();
        const ours = async () => byName(await rows(), async ({ name }) => comparable(await object(name)));
        await expect.poll(ours, { ...PATIENT, timeout: 15_000 }).toEqual(theirs);
        await expect.poll(problem, PATIENT).toBeNull();
      },
    };
  }

  /** ConfigMaps that are watched by namespace and a Secret that is watched by name, with changes to make during a fault. */
  async function scene() {
    const namespace = await cluster.namespace();
    const map = (name, value = "wanted") => inNamespace(namespace, configMap(name, { value }));
    const secret = (value) => ({ ...map("secret"), kind: "Secret", data: { value: btoa(value) } });
    const put = (object) => cluster.admin.apply(object, { manager: "kubectl" });
    const live = [map("edited"), map("deleted"), map("steady"), map("mended", "old"), map("waiting", "old")];
    await Promise.all([...live, secret("wanted")].map(put));
    const names = ["edited", "deleted", "steady", "mended", "waiting", "added"];
    const held = await source(namespace, [...names.map((name) => map(name)), secret("wanted")]);
    const review = await api.reconciliation({ source: namespace, name: "waiting" });
    await until("the watches", () => proxy.watching(`/namespaces/${namespace}/`) === 2);

    return {
      ...held,
      namespace,
      map,
      put,
      async change() {
        await Promise.all([map("edited", "new"), map("mended"), map("added", "new"), secret("new")].map(put));
        await cluster.admin.delete(map("deleted"));
      },
      async expectRecovered() {
        const same = { steady: "in-sync", waiting: "update" };
        const changed = { edited: "update", deleted: "create", mended: "in-sync", added: "update", secret: "update" };
        await held.expectFresh({ ...same, ...changed });
        expect(await api.get(`/reconciliations/${review.id}`)).toMatchObject({ state: "pending" });
      },
    };
  }

  return {
    ...{ api, proxy, user, login, signIn, problem, source, scene },
    untilStale: (pattern: RegExp) => expect.poll(async () => (await problem()) ?? "", PATIENT).toMatch(pattern),
    stop: () => stop().finally(closeProxy),
  };
}

/** A plan, less what each dry run invents, and when each server first saw its drift. */
function comparable({ plan }) {
  const invented = ["uid", "creationTimestamp", "time", "drift"];
  const text = (value, dropped = []) =>
    JSON.stringify(value, (key, item) => (dropped.includes(key) ? undefined : item));
  return { ...JSON.parse(text(plan, invented)), observed: JSON.parse(text(plan.observed ?? null)) };
}
