import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packedChart } from "../support/archives";
import { SECRET_KEY } from "../support/database";
import { startConfigured } from "../support/driftgate";
import { startGitea } from "../support/gitea";
import { configMap, FLUX_CRDS, fluxSource, helmRelease } from "../support/gitops";
import { databaseOn, startPostgres } from "../support/postgres";
import { pathWithRenderers } from "../support/programs";
import { writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
let gitea, postgres, PATH;

beforeAll(async () => {
  [gitea, postgres, PATH] = await Promise.all([startGitea(), startPostgres(), pathWithRenderers()]);
  for (const crd of FLUX_CRDS) await cluster.installCrd(crd);
}, 300_000);
afterAll(() => Promise.all([gitea?.stop(), postgres?.stop()]));

const deployment = (image, replicas = 2) => ({
  ...{ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" } },
  spec: {
    ...{ replicas, selector: { matchLabels: { app: "web" } } },
    template: { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "web", image }] } },
  },
});

test("a chart's bump gets one comment and a status, through pushes, a change of leader and the merge", async () => {
  const [namespace, repository, dir] = [
    await cluster.namespace("shop"),
    await gitea.repository("fleet"),
    folderForTest(),
  ];
  const versions = {
    "1.0.0": deployment("web:1.0"),
    "1.1.0": deployment("web:1.1", -1),
    "1.2.0": deployment("web:1.2"),
  };
  for (const [version, web] of Object.entries(versions))
    await gitea.publishChart(packedChart("shop", version, { "shop/templates/web.yaml": web }));
  const sourceRef = { kind: "HelmRepository", name: "charts" };
  const release = (version) =>
    helmRelease("shop", { chart: { spec: { chart: "shop", version, sourceRef } } }, namespace);
  const charts = fluxSource("HelmRepository", "charts", { url: gitea.charts }, namespace);
  repository.commit("First", { "prod/shop.yaml": release("1.0.0"), "prod/charts.yaml": charts });
  await repository.push();

  async function playFlux(version, size = "small") {
    for (const each of [charts, release(version)]) await admin.apply(each, { manager: "kustomize-controller" });
    const web = { ...versions[version], metadata: { name: "web", namespace } };
    for (const each of [web, configMap("shop", { version, size }, namespace)])
      await admin.apply(each, { manager: "helm-controller" });
  }
  await playFlux("1.0.0");
  await cluster.kubectl(["set", "image", "-n", namespace, "deployment/web", "web=web:live-hotfix"]);

  // No admin, and only the scopes that the guide lists.
  const scopes = "write:issue,write:repository,read:user";
  writeFiles(dir, { bot: await gitea.addUser("driftgate", scopes), hook: "webhook-secret" });
  const base = "/repos/team/fleet";
  await gitea.api("PUT", `${base}/collaborators/driftgate`, { permission: "write" });
  const credentials = {
    https: gitea.credentials.https,
    bot: { type: "token", url: `${gitea.url}/team/fleet`, token: { file: join(dir, "bot") } },
    hook: { type: "webhook", url: gitea.url, secret: { file: join(dir, "hook") } },
  };
  const source = {
    ...{ name: "prod", type: "git", url: repository.url, credential: "https", webhook: "hook", intervalSeconds: 3600 },
    ...{ path: "prod", renderer: "flux", mode: "observe" },
    pullRequests: { forge: "gitea", credential: "bot", apiUrl: `${gitea.url}/api/v1` },
  };
  const database = { DRIFTGATE_DATABASE_URL: await databaseOn(postgres.url), DRIFTGATE_SECRET_KEY: SECRET_KEY };
  async function serve() {
    const options = {
      args: ["--kubeconfig", kubeconfig],
      env: { ...gitea.env, ...database, PATH },
      token: "t".repeat(40),
    };
    const server = await startConfigured({ credentials, remotes: [gitea.charts], sources: [source] }, options);
    onTestFinished(() => server.stop("SIGKILL"));
    return server;
  }
  const [leader, { api, url }] = [await serve(), await serve()];
  const config = { url: `${url}/api/v1/sources/prod/webhook`, content_type: "json", secret: "webhook-secret" };
  await gitea.api("POST", `${base}/hooks`, { type: "gitea", active: true, events: ["push", "pull_request"], config });

  const comments = (number = 1) => gitea.api("GET", `${base}/issues/${number}/comments`);
  const comment = (text, number?) =>
    until(`a comment with ${text}`, async () => (await comments(number)).find(({ body }) => body.includes(text))).catch(
      async (error) => expect.fail(JSON.stringify([error.message, await comments(number), await listed()])),
    );
  const listed = () => api.get("/sources/prod/pull-requests");
  const status = (commit, state) =>
    until(`the status ${state}`, async () => {
      const { statuses } = await gitea.api("GET", `${base}/commits/${commit}/status`);
      return statuses?.length === 1 && statuses[0].status === state && statuses[0];
    });
  async function bump(version) {
    const commit = repository.commit(`Bump to ${version}`, { "prod/shop.yaml": release(version) });
    await repository.push();
    return commit;
  }

  repository.git("switch", "--quiet", "--create", "bump");
  const refused = await bump("1.1.0");
  await gitea.api("POST", `${base}/pulls`, { head: "bump", base: "main", title: "Update the shop chart" });
  const first = await comment(`**Refused:** \`Deployment ${namespace}/web\`, at \`spec.replicas\``);
  expect(await status(refused, "failure")).toMatchObject({ context: "driftgate" });

  await leader.stop("SIGKILL");
  const sound = await bump("1.2.0");
  const { body } = await comment('`"1.0.0"` → `"1.2.0"`');
  expect(body).toMatch(/1 hand edit is reverted[^]*1 workload restarts[^]*not in the repository>"` → `"web:1.2"`/);
  expect(body).not.toContain("live-hotfix");
  const { target_url: page } = await status(sound, "success");
  expect(body).toContain(page);
  expect(JSON.stringify(await api.get(new URL(page).pathname))).toContain("live-hotfix");

  await until("Gitea to merge it", () =>
    gitea
      .api("POST", `${base}/pulls/1/merge`, { Do: "squash" })
      .then(Boolean, () => false)
      .then(async () => (await gitea.api("GET", `${base}/pulls/1`)).merged),
  );
  await comment("is not yet all in the cluster");
  await playFlux("1.2.0");
  const last = await comment("ended **healthy**");
  expect(last.body).toContain(`/revisions/${(await api.get("/sources/prod")).revisionId}`);
  expect(await comments()).toMatchObject([{ id: first.id, user: { login: "driftgate" } }]);

  const stranger = await gitea.addUser("stranger");
  await gitea.api("POST", `${base}/forks`, {}, stranger);
  const file = { content: btoa(JSON.stringify(configMap("extra", { note: "@team" }, namespace))), new_branch: "extra" };
  const { commit } = await gitea.api("POST", "/repos/stranger/fleet/contents/prod/extra.yaml", file, stranger);
  await gitea.api("POST", `${base}/pulls`, { head: "stranger:extra", base: "main", title: "Add a note" }, stranger);
  await status(commit.sha, "pending");
  expect((await listed()).items).toMatchObject([{ number: 2, state: "needs-approver", previewId: null }]);
  await api.call("POST", "/sources/prod/pull-requests/2/preview", { commit: commit.sha });
  await comment("1 object is created", 2);
  await status(commit.sha, "success");

  // A conflict in what no source reads is none of Driftgate's business.
  const add = async (path, text, more = {}) =>
    (await gitea.api("POST", `${base}/contents/${path}`, { content: btoa(text), ...more })).commit.sha;
  const clashing = await add("NOTES.md", "Theirs", { new_branch: "notes" });
  await add("NOTES.md", "Ours");
  await gitea.api("POST", `${base}/pulls`, { head: "notes", base: "main", title: "Add notes" });
  await status(clashing, "success");
  expect(await comments(3)).toEqual([]);
}, 240_000);
