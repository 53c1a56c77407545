import { test as base, expect, type BrowserContext } from "playwright/test";
import { startServe } from "../support/driftgate";
import { startTestCluster } from "../support/test-cluster";

/** Collects what no page may ever do: log an error, break the CSP, or ask anything of another origin. */
export async function watchForFaults(context: BrowserContext, url: string, faults: string[]) {
  await context.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective}`));
  });
  context.on(
    "console",
    (message) => message.type() === "error" && faults.push(`${message.text()} ${message.location().url}`),
  );
  context.on("weberror", (failure) => faults.push(failure.error().stack));
  context.on(
    "request",
    (request) => !request.url().startsWith(`${url}/`) && faults.push(`Request to ${request.url()}`),
  );
}

/** Pages are signed in to `driftgate`, and a test fails on any fault that it does not name in `tolerated`. */
export const browserTest = base.extend({
  driftgate: [undefined, { scope: "worker" }],
  baseURL: ({ driftgate }, use) => use(driftgate.url),
  tolerated: async ({}, use) => use([]),

  faults: [
    async ({ context, driftgate, tolerated }, use) => {
      const faults = [];
      await watchForFaults(context, driftgate.url, faults);
      const signedIn = await context.request.post("/api/v1/session", {
        data: { token: driftgate.token },
        headers: { origin: driftgate.url },
      });
      await expect(signedIn).toBeOK();
      await use(faults);
      expect(faults.filter((fault) => !tolerated.some((pattern) => pattern.test(fault)))).toEqual([]);
    },
    { auto: true },
  ],
});

/** `driftgate serve` on a cluster with an audit log. Each test starts with no sources. */
export const test = browserTest.extend({
  cluster: [
    async ({}, use) => {
      const cluster = await startTestCluster();
      await use(cluster);
      await cluster.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  driftgate: [
    async ({ cluster }, use) => {
      const driftgate = await startServe({ kubeconfig: cluster.kubeconfig });
      await use(driftgate);
      await driftgate.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  /** A namespace, and a source of the same name. */
  app: async ({ browser, cluster, driftgate: { api } }, use) => {
    const namespace = await cluster.namespace();
    const configMap = (name, data, rest = {}) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name, namespace },
      data,
      ...rest,
    });
    const push = (objects) => api.push(namespace, objects);
    await use({
      namespace,
      configMap,
      push,
      /** Installs `before` as kubectl would, and then asks for `after`. */
      async change(before, after) {
        for (const object of before) await cluster.admin.create(object, { manager: "kubectl-create" });
        await push(after);
      },
      reviewOf: async (name, where = { namespace }) =>
        `/reconciliations/${(await api.reconciliation({ ...where, name })).id}`,
      dataOf: async (name) => (await cluster.admin.get(configMap(name)))?.data,
    });
    // An open page would hear of the deletion, ask for its source again, and log the 404 as a fault.
    for (const page of browser.contexts().flatMap((context) => context.pages())) await page.close();
    await api.request("DELETE", `/sources/${namespace}`);
  },
});
