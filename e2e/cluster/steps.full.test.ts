import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, test } from "vitest";
import { listOf, startCommand } from "../support/command";
import { configMap, inNamespace } from "../support/engine";
import { annotated, deployment, endPods, helmHook, job, pod, WAVE } from "../support/releases";
import { sharedCluster } from "../support/shared-cluster";
import { GROUP_ROLES, startTeam } from "../support/team";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, audit } = cluster;
const notices = [];
let server, receiver;

beforeAll(async () => {
  receiver = createServer(async (request, response) => {
    notices.push(JSON.parse(await text(request)));
    response.end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const url = `http://127.0.0.1:${receiver.address().port}`;
  const config = {
    roles: [...GROUP_ROLES, { role: "approver", groups: ["tenants"], namespaces: ["default"] }],
    policies: [
      { name: "trusted", match: { sources: ["auto-*"], kinds: ["ConfigMap"] }, automatic: true },
      { name: "migrations", match: { sources: ["guarded-*"], kinds: ["Pod"] }, from: ["dba"] },
    ],
    notifications: [{ name: "ci", type: "webhook", url, secret: { env: "SIGNING_KEY" } }],
  };
  server = await startTeam({ kubeconfig: cluster.kubeconfig, config, env: { SIGNING_KEY: "key" } });
});
afterAll(async () => {
  await server?.stop();
  receiver.close().closeAllConnections();
});

/** A push source in a namespace of the same name, into which `installed` has been applied by hand. */
async function scene({ installed = [], prefix = "steps", ...settings } = {}) {
  const { api } = server;
  const name = await cluster.namespace(prefix);
  if (installed.length > 0) await cluster.kubectl(["apply", "-n", name, "-f", "-"], listOf(installed));
  await api.call("PUT", `/sources/${name}`, { type: "push", namespace: name, ...settings });
  const open = async (state = "pending") => (await api.get(`/reconciliations?source=${name}&state=${state}`)).items;
  const revision = async () => api.get(`/revisions/${(await api.get(`/sources/${name}`)).revisionId}`);
  const untilRevision = (check) =>
    until(`the revision to satisfy ${check}`, async () => {
      const now = await revision();
      return check(now) && now;
    });
  return {
    ...{ name, open, revision, untilRevision },
    push: (...objects) => api.call("PUT", `/sources/${name}/manifests`, JSON.parse(listOf(objects))),
    /** Everything that is pending, or only what has these names. */
    async decide(verb, ...names) {
      const chosen = (await open()).filter(({ object }) => names.length === 0 || names.includes(object.name));
      const items = chosen.map(({ id, digest }) => ({ id, digest }));
      await api.call("POST", `/reconciliations/${verb}`, { items });
      return chosen;
    },
    untilOutcome: (wanted) => untilRevision(({ outcome }) => outcome === wanted),
    untilStep: (kind, state) =>
      untilRevision(({ steps }) => steps.some((it) => it.kind === kind && it.state === state)),
    act: ({ id }, step, verb, body?, who = api) =>
      who.request("POST", `/revisions/${id}/steps/${step.id}/${verb}`, body),
    end: (app, phase) => endPods(admin, name, app, phase),
    live: (object) => admin.get(inNamespace(name, object)),
    writes: async () =>
      (await audit.writes({ namespace: name, user: "driftgate" })).map((it) => `${it.verb} ${it.name}`),
    notice: (event) => until(event, () => notices.find((it) => it.source === name && it.event === event)),
    wait: (flags, objects) =>
      startCommand(
        ["push", name, "--wait", ...flags],
        { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token },
        objects,
      ),
  };
}

const settings = (version) => configMap("settings", { version });
const migrate = (more = {}) => helmHook(pod("migrate"), "pre-install,pre-upgrade", more);
const names = (rows) => rows.map(({ object }) => object.name).sort();

describe.concurrent("hooks", () => {
  test("adopting a release, and putting drift back, run none", async ({ expect }) => {
    const it = await scene({ installed: [settings("1")] });
    await it.push(settings("1"), migrate());
    expect(await it.open()).toEqual([]);
    expect(await it.revision()).toMatchObject({ outcome: "healthy", steps: [] });

    await cluster.kubectl(["patch", "-n", it.name, "configmap", "settings", "-p", '{"data":{"version":"by hand"}}']);
    await until("the drift", async () => (await it.open()).length > 0);
    expect(names(await it.decide("approve"))).toEqual(["settings"]);
    await until("the write", async () => (await it.open("applied")).length > 0);
    expect(await it.writes()).toEqual(["patch settings"]);
  });

  test("a change that is approved alone waits for the migration, and drift does not", async ({ expect }) => {
    const other = configMap("other", { a: "1" });
    const it = await scene({ installed: [settings("1"), other] });
    await it.push(
      settings("2"),
      other,
      migrate(),
      helmHook(pod("probe"), "test"),
      helmHook(pod("seed"), "post-install"),
    );
    expect(names(await it.open())).toEqual(["migrate", "settings"]);
    const [{ id }] = await it.decide("approve", "settings");
    const held = await until("the reason", async () => {
      const now = await server.api.get(`/reconciliations/${id}`);
      return now.message && now;
    });
    expect(held).toMatchObject({ state: "approved", waitsFor: { kind: "hook", object: { name: "migrate" } } });
    expect(held.message).toContain(`pre-upgrade hook Pod ${it.name}/migrate`);

    await admin.delete(inNamespace(it.name, other));
    await until("the drift", async () => (await it.open()).length === 2);
    await it.decide("approve", "other");
    await until("it to be put back", () => it.live(other));
    await it.decide("approve", "migrate");
    await it.end("migrate", "Succeeded");
    expect((await it.untilOutcome("healthy")).operation).toBe("upgrade");
    expect(await it.writes()).toEqual(["create other", "create migrate", "patch settings"]);
  });

  test.runIf(cluster.hasControllers)(
    "one approval installs a chart that is laid out as ingress-nginx is",
    async ({ expect }) => {
      const it = await scene();
      const policy = "before-hook-creation,hook-succeeded";
      const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "admission" } };
      const manifests = [
        helmHook(job("admission-patch", "certs", { ttlSecondsAfterFinished: 0 }), "post-install,post-upgrade", {
          policy,
        }),
        helmHook(job("admission-create"), "pre-install,pre-upgrade", { policy }),
        helmHook(account, "pre-install,pre-upgrade,post-install,post-upgrade", { policy }),
        deployment("controller"),
      ];
      await it.push(...manifests);
      await it.decide("approve");
      await it.end("admission-create", "Succeeded");
      // Helm's post hooks do not wait for health.
      await it.end("admission-patch", "Succeeded");
      await it.untilStep("health", "running");
      await it.end("controller", "Running");
      expect((await it.untilOutcome("healthy")).operation).toBe("install");
      expect((await it.writes()).filter((write) => write !== "delete admission-patch")).toEqual([
        ...["create admission", "create admission-create", "delete admission-create", "delete admission"],
        ...["create controller", "create admission", "create admission-patch", "delete admission"],
      ]);
      await it.push(...manifests);
      await server.api.call("POST", `/sources/${it.name}/refresh`);
      expect(await it.open()).toEqual([]);
      const { items } = await server.api.get(`/objects?source=${it.name}&kind=Deployment`);
      expect(items).toMatchObject([{ verdict: "in-sync", health: { status: "current" } }]);
    },
  );

  test.runIf(cluster.hasControllers)(
    "one that fails stops the release, until it is retried or skipped",
    async ({ expect }) => {
      const it = await scene({ installed: [settings("1")] });
      await it.push(settings("2"), helmHook(job("migrate"), "pre-upgrade"));
      await it.decide("approve");
      await it.end("migrate", "Failed");
      const failed = await it.untilOutcome("failed");
      const step = failed.stoppedAt;
      expect(step).toMatchObject({
        kind: "hook",
        message: expect.stringContaining("backoff limit"),
        actions: ["retry", "skip"],
      });
      expect((await server.api.get("/revisions?only=stopped")).items.map(({ id }) => id)).toContain(failed.id);
      expect((await it.notice("revision-failed")).objects[0].object).toBe(`Job ${it.name}/migrate`);

      const [viewer, tenant] = [
        await server.person("vera", ["viewers"]),
        await server.person("tom", ["viewers", "tenants"]),
      ];
      const report = `/reconciliations/${step.reconciliationIds[0]}/report`;
      expect((await server.api.get(report)).conditions).toContainEqual(expect.objectContaining({ type: "Failed" }));
      for (const { session } of [viewer, tenant]) {
        expect((await session.request("GET", report)).status).toBe(403);
        expect((await it.act(failed, step, "skip", { reason: "Why not" }, session)).status).toBe(403);
      }

      expect((await it.act(failed, step, "retry")).status).toBe(200);
      await it.end("migrate", "Failed");
      await it.untilOutcome("failed");
      expect((await it.act(failed, step, "skip", { reason: " " })).status).toBe(400);
      expect((await it.act(failed, step, "skip", { reason: "Run by hand" })).status).toBe(200);
      await it.untilOutcome("healthy");
      expect(await it.writes()).toEqual(["create migrate", "delete migrate", "create migrate", "patch settings"]);
      expect(await it.open()).toEqual([]);
      const { items } = await server.api.get(`/history?source=${it.name}&type=step-skipped`);
      expect(items).toMatchObject([{ by: "admin", comment: "Run by hand", object: { name: "migrate" } }]);
    },
  );

  test("one that is rejected or runs out of time stops what follows", async ({ expect }) => {
    const it = await scene({ installed: [settings("1")], stepTimeoutSeconds: 1 });
    await it.push(settings("2"), migrate());
    await it.decide("reject", "migrate");
    await it.decide("approve");
    await it.untilOutcome("rejected");

    await it.push(settings("3"), migrate({ policy: "hook-failed" }));
    await it.decide("approve");
    expect((await it.untilOutcome("failed")).stoppedAt.message).toContain("within 1 second");
    expect(await it.writes()).toEqual(["create migrate", "delete migrate"]);
  });

  test("a newer revision waits for one that runs, and then runs its own", async ({ expect }) => {
    const it = await scene({ installed: [settings("1")] });
    const first = await it.push(settings("2"), migrate());
    await it.decide("approve");
    await until("the hook", () => it.live(pod("migrate")));
    await it.push(settings("3"), migrate());
    expect(names(await it.decide("approve"))).toEqual(["migrate", "settings"]);
    await it.untilStep("check", "waiting");
    expect(await it.writes()).toEqual(["create migrate"]);

    await it.end("migrate", "Succeeded");
    await it.end("migrate", "Succeeded");
    await it.untilOutcome("healthy");
    expect(await it.writes()).toEqual(["create migrate", "delete migrate", "create migrate", "patch settings"]);
    const replaced = await server.api.get(`/revisions/${first.revisionId}`);
    expect([replaced.outcome, replaced.steps[0].state]).toEqual(["replaced", "done"]);
  });

  test("a new manifest waits for them, though it also undoes a delete by hand", async ({ expect }) => {
    const it = await scene({ installed: [settings("1")] });
    await it.push(settings("1"), migrate());
    await admin.delete(inNamespace(it.name, settings("1")));
    await until("the drift", async () => (await it.open()).length > 0);
    await it.push(settings("2"), migrate());
    expect(names(await it.open())).toEqual(["migrate", "settings"]);
  });

  test("an install is still one after its first hook has failed, though its namespace is there", async ({ expect }) => {
    const it = await scene();
    const own = `${it.name}-own`;
    const space = { apiVersion: "v1", kind: "Namespace", metadata: { name: own } };
    const seed = (version) => inNamespace(own, helmHook(configMap("seed", { version }), "pre-install"));
    await it.push(space, seed("1"), settings("1"));
    await it.decide("reject", "seed");
    await it.decide("approve");
    await it.untilOutcome("rejected");
    await it.push(space, seed("2"), settings("1"));
    expect([(await it.revision()).operation, names(await it.open())]).toEqual(["install", ["seed"]]);
  });

  test("one that a policy leaves to a group is skipped only by that group", async ({ expect }) => {
    const it = await scene({ prefix: "guarded" });
    await it.push(settings("1"), migrate());
    const revision = await it.revision();
    const skip = async (name, groups) => {
      const { session } = await server.person(name, groups);
      return it.act(revision, revision.steps[0], "skip", { reason: "Run by hand" }, session);
    };
    expect((await skip("dev", ["approvers"])).body).toMatchObject({ code: "against-policy" });
    expect((await skip("dana", ["approvers", "dba"])).status).toBe(200);
  });

  test("one that a policy approves does not run ahead of the review of its changes", async ({ expect }) => {
    const it = await scene({ prefix: "auto" });
    await it.push(pod("web"), helmHook(configMap("early", {}), "pre-install"));
    expect((await it.revision()).steps[0]).toMatchObject({ kind: "hook", state: "waiting" });
    await it.decide("approve");
    await it.untilStep("health", "running");
    expect(await it.writes()).toEqual(["create early", "create web"]);
  });

  test("an object that is no hook is never replaced by one", async ({ expect }) => {
    const it = await scene({ installed: [configMap("taken", { a: "theirs" })] });
    await it.push(settings("1"), helmHook(configMap("taken", {}), "pre-install"));
    await it.decide("approve");
    expect((await it.untilOutcome("failed")).stoppedAt.message).toContain("is no hook");
    expect(await it.writes()).toEqual([]);
  });

  test("automatic approvals follow the steps, and a hook that they do not cover is announced", async ({ expect }) => {
    const it = await scene({ prefix: "auto" });
    const early = helmHook(configMap("early", {}), "pre-install,pre-upgrade", { weight: "-1" });
    await it.push(settings("1"), early);
    await it.untilOutcome("healthy");
    await it.push(settings("2"), early, migrate());
    expect((await it.notice("hook-waiting")).objects[0].object).toBe(`Pod ${it.name}/migrate`);
    expect(await it.revision()).toMatchObject({ outcome: "waiting", stoppedAt: { object: { name: "migrate" } } });
    expect(await it.writes()).toEqual(["create early", "create settings", "delete early", "create early"]);
  });

  test("Argo CD's get generated names, wait for health, and run on a failure", async ({ expect }) => {
    const it = await scene();
    const argo = (phase, prefix) => ({
      ...configMap("", {}),
      metadata: { generateName: prefix, annotations: { "argocd.argoproj.io/hook": phase } },
    });
    await it.push(pod("web"), argo("PostSync", "after-"), argo("PreSync", "before-"), argo("SyncFail", "alarm-"));
    await it.decide("approve");
    await it.end("web", "Failed");
    await it.untilRevision(({ outcome, steps }) => outcome === "failed" && steps.at(-1).state === "done");
    expect((await it.writes()).join()).toMatch(/^create before-\w{5},create web,create alarm-\w{5}$/);
  });
});

describe.concurrent("waves and outcomes", () => {
  const late = annotated(configMap("late", {}), { [WAVE]: "1" });

  test("a wave that is not healthy in time holds the next back, until someone retries", async ({ expect }) => {
    const it = await scene({ stepTimeoutSeconds: 1 });
    await it.push(pod("db"), late);
    await it.decide("approve");
    const failed = await it.untilOutcome("failed");
    expect(failed.stoppedAt).toMatchObject({ kind: "health", object: { name: "db" } });
    await it.end("db", "Running");
    await until(
      "its health",
      async () => (await server.api.object({ source: it.name, name: "db" })).health.status === "current",
    );
    expect(await it.writes()).toEqual(["create db"]);
    await it.act(failed, failed.stoppedAt, "retry");
    await it.untilOutcome("healthy");
    expect(await it.writes()).toEqual(["create db", "create late"]);
  });

  test.runIf(cluster.hasControllers)(
    "a rollout that is never ready fails push --wait, and is announced",
    async ({ expect }) => {
      const it = await scene();
      const stuck = [deployment("web", "web:1", { progressDeadlineSeconds: 1 })];
      const [patient, hasty] = [it.wait([], stuck), it.wait(["--no-health"], stuck)];
      await until("the push", async () => (await it.open()).length > 0);
      await it.decide("approve");
      expect(await patient.result).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(`Deployment ${it.name}/web`),
      });
      expect((await hasty.result).code).toBe(0);
      expect((await it.notice("revision-failed")).objects[0].object).toBe(`Deployment ${it.name}/web`);
      const metrics = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${server.token}` } });
      expect(await metrics.text()).toMatch(/^driftgate_revisions\{.*outcome="failed"\} [1-9]/m);

      await it.end("web", "Running");
      await it.untilOutcome("healthy");
    },
  );
});
