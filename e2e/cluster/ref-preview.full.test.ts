import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { apiClient } from "../support/api-client";
import { startCommand } from "../support/command";
import { startServe } from "../support/driftgate";
import { chart, configMap, FLUX_CRDS, kustomization, secret } from "../support/gitops";
import { pathWithRenderers } from "../support/programs";
import { initRepository, writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";

const cluster = sharedCluster();
const { admin, kubeconfig } = cluster;
const root = temporaryFolder();
let server, api;

beforeAll(async () => {
  for (const crd of FLUX_CRDS) await cluster.installCrd(crd);
  writeFiles(root, { "driftgate.yaml": { roots: [root] } });
  const args = ["--config", join(root, "driftgate.yaml")];
  server = await startServe({ kubeconfig, args, env: { PATH: await pathWithRenderers() } });
  api = server.api;
}, 300_000);
afterAll(async () => {
  await server?.stop();
  removeFolder(root);
});

async function start() {
  const name = await cluster.namespace();
  const repository = initRepository(join(root, name));
  const path = (ref) => `/sources/${name}/previews?ref=${encodeURIComponent(ref)}`;
  return {
    name,
    repository,
    path,
    map: (own, data) => configMap(own, data, name),
    serve: (more?) =>
      api.call("PUT", `/sources/${name}`, { type: "git", url: repository.path, namespace: name, ...more }),
    branch(ref, files) {
      repository.git("switch", "--quiet", "--create", ref);
      repository.commit("Change", files);
      repository.git("switch", "--quiet", "main");
    },
    preview: (ref) => api.call("POST", path(ref)),
  };
}
const outline = ({ objects }) =>
  Object.fromEntries(objects.map((each) => [each.name, `${each.verdict} ${each.cause}`]));
const planOf = ({ objects }, name) => objects.find((each) => each.name === name).plan;
const written = (plan) => plan.fields.filter(({ triggers }) => triggers).map(({ path, cause }) => `${path} ${cause}`);

test("a branch shows what merging it would do, apart from drift and from what its base has pending", async () => {
  const { name, repository, map, serve, branch, preview } = await start();
  const yaml = (own, a) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${own}}\ndata:\n  a: "${a}"\n  hot: "1"\n  x: "1"\n  z: "1"\n`;
  const names = ["changed", "drifted", "newer", "pending", "removed"];
  repository.commit("First", Object.fromEntries(names.map((each) => [`${each}.yaml`, yaml(each, 1)])));
  for (const each of names) await admin.apply(map(each, { a: "1", hot: "1", x: "1", z: "1" }), { manager: "kubectl" });
  await serve();
  branch("topic", { "changed.yaml": yaml("changed", 2), "removed.yaml": null, "added.yaml": map("added", {}) });
  repository.commit("Later", {
    "newer.yaml": yaml("newer", 3),
    "pending.yaml": yaml("pending", 3),
    "changed.yaml": yaml("changed", 1).replace('z: "1"', 'z: "3"'),
  });
  await admin.apply(map("newer", { a: "3", hot: "1", x: "1", z: "1" }), { manager: "kubectl" });
  for (const each of ["changed", "drifted"])
    await admin.patch(map(each, {}), "merge", { data: { hot: "fix" } }, { manager: "kubectl-edit" });
  const before = await api.call("POST", `/sources/${name}/refresh`);

  const shown = await preview("topic");
  expect(outline(shown)).toEqual({
    added: "create change",
    changed: "update change",
    removed: "orphaned change",
    drifted: "update drift",
    pending: "update drift",
  });
  expect(written(planOf(shown, "changed")).sort()).toEqual(["data.a change", "data.hot drift", "data.z drift"]);
  expect(shown.ref).toMatchObject({ name: "topic", base: { name: "main" } });
  expect((await api.get(`/sources/${name}`)).revisionId).toBe(before.revisionId);
  expect(await admin.get(map("added", {}))).toBeFalsy();

  const env = { DRIFTGATE_SERVER: server.url, DRIFTGATE_TOKEN: server.token };
  const { code, stdout } = await startCommand(["preview", name, "topic", "-o", "markdown"], env).result;
  const [open, folded] = stdout.split("<details>");
  expect(code).toBe(0);
  for (const text of ["data.a", "data.hot", "Reverts a hand edit", "**Removed:**"]) expect(open).toContain(text);
  for (const text of ["data.z", "/drifted", "/pending"]) expect(open).not.toContain(text);
  expect(folded).toContain("/drifted");

  const pushed = await api.call("POST", `/sources/${name}/previews`, yaml("drifted", 1) + "---\n" + yaml("newer", 4));
  expect(outline(pushed)).toMatchObject({
    drifted: "update drift",
    newer: "update change",
    removed: "orphaned change",
  });
});

test("a conflict, a missing ref and a broken file are each said, and a ref is always fetched afresh", async () => {
  const { repository, map, serve, branch, preview, path } = await start();
  repository.commit("First", { "a.json": map("a", { k: "1" }) });
  await serve();
  branch("clash", { "a.json": map("a", { k: "2" }) });
  branch("broken", { "b.yaml": "kind: [" });
  repository.commit("Later", { "a.json": map("a", { k: "3" }) });
  const refusal = async (ref, body?) => (await api.request("POST", path(ref), body)).body;
  expect(await refusal("clash")).toMatchObject({ code: "merge-conflict", detail: expect.stringContaining("a.json") });
  expect(await refusal("broken")).toMatchObject({ status: 400, detail: expect.stringContaining("b.yaml") });
  for (const ref of ["absent", "--all"]) expect(await refusal(ref)).toMatchObject({ status: 400 });
  expect(await refusal("main", "kind: List")).toMatchObject({ status: 400 });

  repository.git("switch", "--quiet", "broken");
  const commit = repository.commit("Mend", { "b.yaml": map("b", {}) });
  repository.git("update-ref", "refs/pull/7/head", commit);
  repository.git("switch", "--quiet", "main");
  for (const ref of ["broken", "refs/pull/7/head", commit])
    expect(outline(await preview(ref))).toEqual({ a: "create drift", b: "create change" });
  expect(outline(await preview("main"))).toEqual({ a: "create drift" });
});

test("a branch reaches no further than its source, or than whoever asks", async () => {
  const { name, repository, serve, branch, preview, path } = await start();
  const other = await cluster.namespace();
  await admin.create(configMap("payroll", { note: "canary" }, other));
  repository.commit("First", chart(".", { k: "1" }));
  await serve();
  branch("names", { "templates/theirs.yaml": configMap("payroll", {}, other) });
  branch("looks", chart(".", { k: `(lookup "v1" "ConfigMap" "${other}" "payroll").data` }));

  const { token } = await api.call("POST", "/tokens", { name, role: "submitter", sources: [name] });
  const limited = apiClient(server.url, token);
  expect((await limited.request("POST", path("names"))).status).toBe(403);
  expect(JSON.stringify(await limited.call("POST", path("looks")))).not.toContain("canary");

  await serve({ confine: { namespaces: [name] } });
  const [names, looks] = [await preview("names"), await preview("looks")];
  expect(outline(names).payroll).toBe("invalid change");
  expect(JSON.stringify([names, looks])).not.toContain("canary");
});

test("only an approver previews a fork, whose Secrets are checked but not compared, and its hooks named", async () => {
  const { name, repository, map, serve, branch, path } = await start();
  const hook = { ...map("hook", {}), metadata: { name: "hook", annotations: { "helm.sh/hook": "pre-upgrade" } } };
  await admin.create(secret("right", { word: "canary" }, name));
  repository.commit("First", { "hook.json": hook });
  await serve();
  branch("own", { "a.json": map("a", {}) });
  branch("fork", {
    "a.json": map("b", {}),
    "right.json": secret("right", { word: "canary" }, name),
    "bad.json": { ...secret("bad", { word: "canary" }, name), type: "kubernetes.io/tls" },
  });
  const [own, fork] = ["own", "fork"].map((each) => repository.git("rev-parse", each).trim());
  repository.git("update-ref", "refs/pull/1/head", own);
  repository.git("update-ref", "refs/pull/2/head", fork);
  repository.git("branch", "-D", "fork");
  const as = async (role) =>
    apiClient(server.url, (await api.call("POST", "/tokens", { name: `${name}-${role}`, role })).token);
  const [submitter, approver] = [await as("submitter"), await as("approver")];

  for (const ref of [fork, "refs/pull/2/head"]) expect((await submitter.request("POST", path(ref))).status).toBe(403);
  for (const ref of [own, "refs/pull/1/head"])
    expect(outline(await submitter.call("POST", path(ref)))).toEqual({ a: "create change", hook: "skipped change" });
  const shown = await approver.call("POST", path("refs/pull/2/head"));
  expect(outline(shown)).toMatchObject({ right: "skipped change", bad: "invalid change" });
  expect(planOf(shown, "bad").problems[0].message).toContain("tls.crt");
  expect(JSON.stringify(shown)).not.toMatch(new RegExp(`canary|${btoa("canary")}`));
});

test("a branch's chart learns nothing of a Secret, and what the base makes of one is no change", async () => {
  const { name, repository, map, serve, branch, preview, path } = await start();
  const read = (own) => `(dig "data" "word" "" (lookup "v1" "Secret" .Release.Namespace "${own}") | b64dec)`;
  for (const own of ["used", "unused"]) await admin.create(secret(own, { word: "canary" }, name));
  await admin.apply(map(`${name}-settings`, { k: "1", word: "canary" }), { manager: "helm" });
  repository.commit("First", chart(".", { k: "1", word: read("used") }));
  await serve();
  branch("plain", chart(".", { k: "2", word: read("used") }));
  const probes = { starts: `hasPrefix "can" ${read("used")}`, other: `len ${read("unused")}` };
  branch("probes", chart(".", { k: "1", word: read("used"), ...probes }));
  branch("fails", chart(".", { k: `fail ${read("used")}` }));

  const [plain, probed] = [await preview("plain"), await preview("probes")];
  expect(written(planOf(plain, `${name}-settings`))).toEqual(["data.k change"]);
  expect(planOf(probed, `${name}-settings`).desired.data).toMatchObject({ starts: "false", other: "0" });
  const failed = await (await api.request("POST", path("fails"))).body;
  expect(failed.status).toBe(400);
  expect([plain.flags, probed.flags]).toMatchObject([[], [{ kind: "secret-unread" }]]);
  expect(JSON.stringify([plain, probed, failed])).not.toContain("canary");
});

test("a branch gets no inline value that a Secret holds, even one that decoys could not trace", async () => {
  const { name, repository, serve, branch, preview } = await start();
  const held = { sshkey: "canary-one", dsn: "canary-two", login: "canary&three", phrase: "canary-four" };
  const db = `{{- if ne .Values.mode "strict" }}{{ fail "No such mode" }}{{ end }}
{{- range list .Values.dsn .Values.login }}{{ if not (regexMatch "^(canary|withheld)" .) }}{{ fail "No" }}{{ end }}{{ end }}
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData:
  dsn: {{ .Values.dsn }}
  login: {{ print "me:" .Values.login | b64enc }}
  auth: {{ htpasswd "me" .Values.phrase | quote }}
`;
  const base = chart(".", { zone: ".Values.zone", copies: 'ternary 2 1 (eq .Values.layout "replication")' });
  repository.commit("First", { ...base, "templates/db.yaml": db });
  const open = { zone: "east", mode: "strict", layout: "replication" };
  await serve({ helm: { values: { ...open, ...held } } });
  const probes = Object.keys({ ...open, ...held }).map((key, index) => [`n${index}`, `trunc 6 .Values.${key}`]);
  branch("probes", chart(".", Object.fromEntries(probes)));

  const { data } = planOf(await preview("probes"), `${name}-settings`).desired;
  expect(Object.values(data)).toEqual(["east", "strict", "replic", "withhe", "withhe", "withhe", "withhe"]);
});

test("under Flux, derived objects change and go, and a guess at a Secret's variable is not confirmed", async () => {
  const { name, repository, map, serve, branch, preview } = await start();
  const labels = { "kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": name };
  const apps = (from) =>
    kustomization("apps", { postBuild: { substituteFrom: [{ kind: "Secret", name: from }] } }, name);
  for (const own of ["vars", "unused"]) await admin.create(secret(own, { TOKEN: "canary" }, name));
  await admin.apply(apps("vars"), { manager: "kustomize-controller" });
  for (const each of [map("site", { k: "1", token: "canary" }), map("old", {})])
    await admin.apply({ ...each, metadata: { ...each.metadata, labels } }, { manager: "kustomize-controller" });
  const site = (k, token) => ({ "apps/site.yaml": map("site", { k, token }) });
  repository.commit("First", {
    "cluster/apps.yaml": apps("vars"),
    "apps/old.yaml": map("old", {}),
    ...site("1", "${TOKEN}"),
  });
  await serve({ path: "cluster", renderer: "flux", mode: "observe" });
  branch("topic", { ...site("2", "${TOKEN}"), "apps/old.yaml": null });
  branch("right", site("1", "canary"));
  branch("wrong", site("1", "other"));
  branch("another", { "cluster/apps.yaml": apps("unused") });

  const [topic, another] = [await preview("topic"), await preview("another")];
  expect(outline(topic)).toEqual({ site: "update change", old: "orphaned change" });
  expect(written(planOf(topic, "site"))).toEqual(["data.k change"]);
  expect(JSON.stringify(another)).toContain("reads no new Secret");
  const [right, wrong] = [await preview("right"), await preview("wrong")];
  expect(outline(right)).toEqual({ site: "skipped change" });
  expect(right.objects).toEqual(wrong.objects);
  expect(JSON.stringify([topic, another, right])).not.toContain("canary");
});
