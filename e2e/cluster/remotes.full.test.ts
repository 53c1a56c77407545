import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startConfigured } from "../support/driftgate";
import { configMap } from "../support/engine";
import { startGitea, type Gitea } from "../support/gitea";
import { pathWithRenderers } from "../support/programs";
import { packedChart } from "../support/published";
import { countGitRuns } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { until } from "../support/until";

const cluster = sharedCluster();
const folder = temporaryFolder();
let gitea: Gitea, server: Awaited<ReturnType<typeof startConfigured>>, runs: ReturnType<typeof countGitRuns>;

function start() {
  const hook = { type: "webhook", url: gitea.url, secret: { env: "HOOK_SECRET" } };
  const config = {
    clusters: [{ name: "test", kubeconfig: cluster.kubeconfig }],
    remotes: [gitea.charts, gitea.registry, `${gitea.url}/team/base`, `${gitea.credentials.ssh.url}/team/base`],
    credentials: { ...gitea.credentials, hook },
  };
  const env = { ...gitea.env, PATH: runs.PATH, HOOK_SECRET: "hook-secret" };
  return startConfigured(config, { env, dataDir: join(folder, "data") });
}

beforeAll(async () => {
  process.env.PATH = await pathWithRenderers();
  gitea = await startGitea();
  runs = countGitRuns(folder);
  server = await start();
}, 300_000);
afterAll(async () => {
  await server?.stop();
  await gitea?.stop();
  removeFolder(folder);
});

const put = async (name, settings) =>
  server.api.call("PUT", `/sources/${name}`, {
    namespace: await cluster.namespace(),
    intervalSeconds: 3600,
    ...settings,
  });
const refresh = (name) => server.api.call("POST", `/sources/${name}/refresh`);
const dataOf = async (source, name) => (await server.api.object({ source, name })).plan.desired.data;
const originOf = async ({ revisionId }) => (await server.api.get(`/revisions/${revisionId}`)).origin;

function pushChart(name, version) {
  writeFileSync(join(folder, "chart.tgz"), packedChart(name, version));
  return gitea.pushChart(join(folder, "chart.tgz"));
}

test.each([
  ["repository", "https", () => gitea.charts, (version) => gitea.publishChart(packedChart("shop", version))],
  ["registry", "oci", () => gitea.registry, (version) => pushChart("shop", version)],
])(
  "a chart in a private %s is a source, and a newer match is a new revision",
  async (name, credential, url, publish) => {
    for (const version of ["1.0.0", "2.0.0"]) await publish(version);
    const settings = { type: "chart", url: url(), chart: "shop", version: "1.x", helm: { values: { size: "large" } } };
    const first = await put(name, { ...settings, credential });
    expect(await dataOf(name, "shop")).toEqual({ version: "1.0.0", size: "large" });
    expect((await refresh(name)).revisionId).toBe(first.revisionId);

    await publish("1.1.0+b");
    const pin = {
      type: "chart",
      url: url(),
      name: "shop",
      version: "1.1.0+b",
      digest: expect.stringMatching(/^sha256:/),
    };
    expect(await originOf(await refresh(name))).toMatchObject({ type: "chart", version: "1.1.0+b", remotes: [pin] });

    // The values are kept behind their mask, since it is the same chart.
    await put(name, { ...settings, credential, version: "2.0.0", helm: first.helm });
    expect(await dataOf(name, "shop")).toEqual({ version: "2.0.0", size: "large" });
  },
);

test("a remote base over HTTPS and a submodule over SSH load, and the base's next commit is a new revision", async () => {
  const [base, own] = [await gitea.repository("base"), await gitea.repository("overlay")];
  const pinned = base.commit("First", {
    "web/kustomization.yaml": { resources: ["web.yaml"] },
    "web/web.yaml": configMap("web", { n: "1" }),
    "db.yaml": configMap("db", { n: "1" }),
  });
  await base.push();
  own.commit("First", {
    "kustomization.yaml": { resources: [`${base.url}//web?ref=main`, "vendor/db.yaml"] },
    ".gitmodules": `[submodule "vendor"]\npath = vendor\nurl = ../base.git\n`,
  });
  own.git("update-index", "--add", "--cacheinfo", `160000,${pinned},vendor`);
  own.git("commit", "--quiet", "--message", "Submodule");
  await own.push();
  await put("overlay", { type: "git", url: own.sshUrl, credential: "ssh" });

  const next = base.commit("Second", {
    "web/web.yaml": configMap("web", { n: "2" }),
    "db.yaml": configMap("db", { n: "2" }),
  });
  await base.push();
  const { remotes } = await originOf(await refresh("overlay"));
  expect(remotes.map(({ url, digest }) => [url, digest])).toEqual([
    [base.url, next],
    [base.sshUrl, pinned],
  ]);
  expect([await dataOf("overlay", "web"), await dataOf("overlay", "db")]).toEqual([{ n: "2" }, { n: "1" }]);
});

test("one webhook and one fetch serve all the sources of a repository, and only the one that changed gets a revision", async () => {
  const mono = await gitea.repository("mono");
  const names = ["app-0", "app-1", "app-2", "app-3"];
  mono.commit("First", Object.fromEntries(names.map((name) => [`${name}/a.json`, configMap(name, { n: "1" })])));
  await mono.push();
  const before = [];
  for (const path of names)
    before.push(await put(path, { type: "git", url: mono.url, path, credential: "https", webhook: "hook" }));
  const config = { url: `${server.url}/api/v1/sources/app-0/webhook`, content_type: "json", secret: "hook-secret" };
  await gitea.api("POST", "/repos/team/mono/hooks", { type: "gitea", active: true, events: ["push"], config });

  runs.reset();
  mono.commit("Second", { "app-2/a.json": configMap("app-2", { n: "2" }) });
  await mono.push();
  await until("the commit to show", async () => (await dataOf("app-2", "app-2")).n === "2");
  const after = await Promise.all(names.map(refresh));
  expect(names.filter((_, n) => after[n].revisionId !== before[n].revisionId)).toEqual(["app-2"]);
  expect(runs.of("fetch")).toBe(1);
});

test("an umbrella chart's dependencies load, and the cache serves them after a restart, with the forge down", async () => {
  await gitea.publishChart(packedChart("db", "1.0.0"));
  await pushChart("queue", "1.0.0");
  const own = await gitea.repository("umbrella");
  const dependencies = [
    { name: "db", version: "~1.0", repository: gitea.charts },
    { name: "queue", version: "1.0.0", repository: gitea.registry },
  ];
  const chart = (...more) => ({
    "Chart.yaml": { apiVersion: "v2", name: "ours", version: "0.1.0", dependencies: [...dependencies, ...more] },
  });
  own.commit("First", chart());
  await own.push();
  await put("umbrella", { type: "git", url: own.url, credential: "https" });
  expect([await dataOf("umbrella", "db"), await dataOf("umbrella", "queue")]).toMatchObject([
    { version: "1.0.0" },
    { version: "1.0.0" },
  ]);

  const unlisted = `${gitea.url}/api/packages/other/helm`;
  own.commit("Second", chart({ name: "x", version: "1.0.0", repository: unlisted }));
  await own.push();
  expect((await refresh("umbrella")).lastError).toContain(`remotes:\n  - ${unlisted}`);

  await Promise.all([gitea.halt(), server.stop()]);
  server = await start();
  await put("db", { type: "chart", url: gitea.charts, chart: "db", version: "1.x", credential: "https" });
  await put("queue", { type: "chart", url: gitea.registry, chart: "queue", version: "1.0.0", credential: "oci" });
  expect([await dataOf("db", "db"), await dataOf("queue", "queue")]).toMatchObject([
    { version: "1.0.0" },
    { version: "1.0.0" },
  ]);
  expect(server.output()).toContain("its last answer stands");
  expect(server.output()).not.toContain(gitea.token);
});
