import { expect, onTestFinished, test } from "vitest";
import { CHANGES, gist, stageChanges } from "../support/changes";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { exchangeProxy } from "../support/exchanges";
import { sharedCluster } from "../support/shared-cluster";
import { STORE_FAULTS } from "../support/store-faults";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit } = cluster;
const PATIENTLY = { timeout: 50_000 };

test.for(Object.keys(STORE_FAULTS))(
  "while %s, nothing is decided or written unrecorded",
  { timeout: 300_000 },
  async (name, { skip }) => {
    const [namespace, proxy] = await Promise.all([cluster.namespace(), exchangeProxy(cluster.kubeconfig)]);
    const fault = await STORE_FAULTS[name]();
    if (!fault) skip("This machine has no prlimit");
    onTestFinished(fault.close);
    const server = await startServe({ kubeconfig: proxy.kubeconfig, env: fault.env });
    onTestFinished(() => server.stop("SIGKILL"));
    const { api } = server;
    const { token } = await api.call("POST", "/tokens", { name: "script", role: "viewer" });

    const changes = [
      ["halfway", "recreate"],
      ["unconfirmed", "update"],
      ["unsent", "update"],
      ["refused", "update"],
    ];
    const push = (objects) => api.push("app", [...objects, configMap("drifts", { level: "1" })], { namespace });
    const drifts = await admin.apply(inNamespace(namespace, configMap("drifts", { level: "1" })), {
      manager: "kubectl",
    });
    const desired = await stageChanges(admin, namespace, push, changes);
    const [halfway, unconfirmed, unsent, refused] = await Promise.all(
      changes.map(([name]) => api.reconciliation({ name })),
    );
    const written = async () =>
      (await audit.writes({ namespace, user: "driftgate" }))
        .filter(({ code }) => code < 300)
        .map(({ verb, name }) => `${verb} ${name}`)
        .sort();

    // The fault strikes with two writes on their way, and a third about to store its intent.
    let begin;
    const begun = new Promise((resolve) => (begin = resolve));
    let held = 0;
    proxy.handle(async (exchange) => {
      if (exchange.writes || (exchange.method === "PATCH" && exchange.url.includes("/unsent?"))) await (held++, begun);
      return exchange.forward();
    });
    const items = [halfway, unconfirmed, unsent].map(({ id, digest, object }) => ({
      id,
      digest,
      confirm: object.name,
    }));
    await api.call("POST", "/reconciliations/approve", { items });
    await until("three requests to be held", () => held >= 3);
    await fault.begin(server);
    begin();
    await admin.patch(drifts, "merge", { data: { level: "3" } }, { manager: "kubectl-edit" });

    const { id, digest } = refused;
    for (const request of [
      ["POST", `/reconciliations/${id}/approve`, { digest }],
      ["POST", `/reconciliations/${id}/reject`, { digest }],
      ["POST", "/reconciliations/approve", { items: [{ id, digest }] }],
      ["POST", `/reconciliations/${id}/comments`, { comment: "Anyone there?" }],
      ["PUT", "/sources/app/manifests", { apiVersion: "v1", kind: "List", items: desired.slice(1) }],
    ]) {
      expect((await api.request(...request)).body).toMatchObject({
        status: 503,
        detail: expect.stringMatching(fault.says),
      });
    }
    const overview = await (
      await fetch(`${server.url}/api/v1/overview`, { headers: { authorization: `Bearer ${token}` } })
    ).json();
    expect(fault.reads ? overview.databaseProblem : overview.detail).toMatch(fault.says);
    await proxy.drained();
    expect(await written()).not.toContain("patch unsent");

    await fault.end(server);
    const states = async () =>
      (await api.request("GET", "/reconciliations")).body.items
        ?.map(({ object, state }) => `${object.name} ${state}`)
        .sort();
    await expect
      .poll(states, PATIENTLY)
      .toEqual(["drifts pending", "halfway applied", "refused pending", "unconfirmed applied", "unsent applied"]);
    await expect.poll(() => api.get("/overview"), PATIENTLY).toMatchObject({ databaseProblem: null });
    expect(await api.get(`/reconciliations/${id}`)).toMatchObject({ decisions: [], comments: [] });
    expect(await api.approve(refused)).toMatchObject({ state: "applied" });
    expect(await written()).toEqual(
      changes.flatMap(([name, verdict]) => CHANGES[verdict].verbs.map((verb) => `${verb} ${name}`)).sort(),
    );

    const plans = async ({ api }) =>
      Promise.all((await api.get("/objects")).items.map(async ({ id }) => gist(await api.get(`/objects/${id}`))));
    const fresh = await startServe({ kubeconfig: cluster.kubeconfig });
    onTestFinished(() => fresh.stop("SIGKILL"));
    await fresh.api.push("app", [...desired, configMap("drifts", { level: "1" })], { namespace });
    expect(await plans(server)).toEqual(await plans(fresh));
  },
);
