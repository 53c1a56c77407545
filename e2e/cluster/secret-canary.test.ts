import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { appPages, appRoutes } from "../support/app-routes";
import { canariesIn, canary } from "../support/canary";
import { spawnDriftgate, startConfigured } from "../support/driftgate";
import { installGate } from "../support/gate";
import { heldWrites, refusalOf } from "../support/held";
import { pathWithRenderers } from "../support/programs";
import { startReceiver } from "../support/receiver";
import { endPods, helmHook, pod } from "../support/releases";
import { initRepository, writeFiles } from "../support/repository";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";
import { startWebhook } from "../support/webhook";

const cluster = sharedCluster();
const secret = (name, rest) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, ...rest });
const holding = (name, label, rest) => secret(name, { data: { password: btoa(canary(label)) }, ...rest });
const stream = (objects) => objects.map((object) => JSON.stringify(object)).join("\n---\n");

/** kubectl keeps a copy of each of these in an annotation. */
const INSTALLED = [
  secret("changed", { stringData: { password: canary("old"), dropped: canary("dropped") } }),
  holding("frozen", "frozen-old", { immutable: true }),
  ...["edited", "pruned", "denied", "failing"].map((name) => holding(name, name)),
];
const DESIRED = [
  secret("changed", { stringData: { password: canary("new") } }),
  holding("frozen", "frozen-new", { immutable: true }),
  holding("edited", "edited"),
  ...["created", "denied", "failing"].map((name) => holding(name, `${name}-new`)),
  secret("not-base64", { data: { password: canary("raw!") } }),
  secret("misspelt", { stringdata: { password: canary("misspelt") } }),
  secret("wrong-type", { stringData: { password: [canary("listed")] } }),
  secret("bad-json", { type: "kubernetes.io/dockerconfigjson", stringData: { ".dockerconfigjson": canary("json") } }),
];
const UNPARSABLE = [
  `kind: Secret\nstringData: {password: "${canary("open-quote")}`,
  `kind: Secret\nstringData:\n  password: *${canary("alias")}`,
  `kind: Secret\nstringData:\n  password: !${canary("tag")} x`,
  `{"kind": "Secret", "stringData": {"password": ${canary("bare")}}}`,
];
const CHART = {
  "Chart.yaml": { apiVersion: "v2", name: "charted", version: "1.0.0" },
  "templates/secret.yaml": JSON.stringify(secret("charted", { stringData: { password: "{{ .Values.password }}" } })),
};

/** Asks by route, and keeps each answer's headers and body under that route's name. */
function recorder({ url, token }) {
  const answers = [];
  async function ask(route, params = {}, body, headers = {}) {
    const [method, template] = route.split(" ");
    const query = ["format", "ref"].flatMap((key) => (params[key] ? `?${key}=${params[key]}` : [])).join("");
    const path = template.replace(/{(\w+)}/g, (_, key) => params[key]) + query;
    const response = await fetch(url + path, {
      method,
      redirect: "manual",
      headers: { authorization: `Bearer ${token}`, origin: url, "content-type": "application/json", ...headers },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const text = await response.text();
    answers.push({ route, ok: response.status < 400, text: `${[...response.headers]}\n${text}` });
    return { headers: response.headers, ...(response.headers.get("content-type")?.match(/json$/) && JSON.parse(text)) };
  }
  return { answers, ask, api: (route, ...rest) => ask(route.replace(" ", " /api/v1"), ...rest) };
}

/** Every GET route and page, for everything that there is. */
async function readEverything({ ask, api }, cookie, known) {
  const all = async (list) => (await api(`GET /${list}`)).items;
  const reconciliations = await all("reconciliations");
  const revisions = await all("revisions");
  const subjects = [
    ...revisions.map(({ id }) => ({ revisionId: id })),
    ...reconciliations.slice(-3).map(({ id }) => ({ reconciliationId: id })),
  ];
  const tokens = [];
  for (const subject of subjects) tokens.push((await api("POST /shares", {}, subject)).url.split("/").at(-1));
  const formats = (rows, ...names) => rows.flatMap(({ id }) => names.map((format) => ({ id, format })));
  const paramsFor = {
    "/sources/{name}": await all("sources"),
    "/objects/{id}": await all("objects"),
    "/reconciliations/{id}/export": formats(reconciliations, "patch", "json", "markdown", "kubectl"),
    "/revisions/{id}/export": formats(revisions, "json", "markdown"),
    "/{token}/reconciliations/{id}": tokens
      .slice(0, revisions.length)
      .flatMap((token) => reconciliations.map(({ id }) => ({ token, id }))),
    "/reconciliations/{id}": reconciliations,
    "/revisions/{id}": revisions,
    "/previews/{id}": [known.preview],
    "/{token}": tokens.map((token) => ({ token })),
  };
  const routes = [...appRoutes(), ...appPages().map((page) => `GET ${page}`)];
  for (const route of routes.filter((each) => each.startsWith("GET") && !each.endsWith("/events"))) {
    const [, choices = [{}]] = Object.entries(paramsFor).find(([part]) => route.includes(part)) ?? [];
    await Promise.all(choices.map((params) => ask(route, params, undefined, { cookie })));
  }
}

test("the search finds a value wherever base64 starts", () => {
  for (const before of ["", "a", "ab"]) expect(canariesIn(btoa(`${before}${canary("x")}z`))).toHaveLength(1);
  expect(canariesIn(canary("x"))).toHaveLength(1);
});

test("no planted value gets out by any route, page, event, export, notification, error, log or file", async () => {
  const namespace = await cluster.namespace();
  await cluster.kubectl(["apply", "-n", namespace, "-f", "-"], stream(INSTALLED));
  const edit = JSON.stringify({ stringData: { password: canary("by-hand"), extra: canary("extra") } });
  await cluster.kubectl(["patch", "-n", namespace, "secret", "edited", "-p", edit]);
  const quoting = await startWebhook(cluster, {
    namespace,
    resources: ["secrets"],
    handle: ({ name, dryRun, object, oldObject }) =>
      name === "denied" || (name === "failing" && !dryRun)
        ? { deny: `Weak: ${atob(object.data.password)} in ${JSON.stringify([object, oldObject])}` }
        : undefined,
  });
  onTestFinished(() => quoting.stop());

  const [root, dataDir, receiver] = [folderForTest(), folderForTest(), await startReceiver()];
  const repository = initRepository(join(root, "chart"));
  repository.commit("Add the chart", CHART);
  const server = await startConfigured(
    {
      logLevel: "debug",
      clusters: [{ name: "prod", kubeconfig: cluster.kubeconfig }],
      roots: [root],
      gatePort: 0,
      notifications: [
        { name: "hook", type: "webhook", url: receiver.url, secret: { env: "SIGNING" } },
        { name: "chat", type: "slack", url: { env: "SLACK" } },
      ],
    },
    {
      dataDir,
      env: { PATH: await pathWithRenderers(), SIGNING: canary("signing"), SLACK: `${receiver.url}/${canary("slack")}` },
    },
  );
  onTestFinished(() => server.stop());
  const recording = recorder(server);
  const { api, answers } = recording;
  const cookie = (await api("POST /session", {}, { token: server.token })).headers.get("set-cookie").split(";")[0];
  const events = await fetch(`${server.url}/api/v1/events`, { headers: { authorization: `Bearer ${server.token}` } });
  const eventText = events.text();

  const app = { name: "app" };
  await api("PUT /sources/{name}", app, { type: "push", namespace, prune: true });
  await api("PUT /sources/{name}/manifests", app, stream([holding("pruned", "pruned")]));
  const preview = await api("POST /sources/{name}/previews", app, stream(DESIRED));
  const { revisionId } = await api("PUT /sources/{name}/manifests", app, stream(DESIRED));
  await api("PUT /sources/{name}/manifests", app, stream([holding("pruned", "pruned")]));
  await api("POST /sources/{name}/rollback", app, { revisionId });
  const live = await cluster.kubectl(["get", "secrets", "-n", namespace, "-o", "yaml", "--show-managed-fields"]);
  await api("POST /compare", {}, { desired: stream(DESIRED), observed: live });
  for (const text of UNPARSABLE) {
    await api("PUT /sources/{name}/manifests", app, text);
    await api("POST /sources/{name}/previews", app, text);
    await api("POST /compare", {}, { desired: text, observed: "" });
  }

  const charted = { name: "charted" };
  const settings = { type: "git", url: repository.path, namespace, helm: { values: { password: canary("value") } } };
  await api("POST /sources/{name}/settings/preview", charted, settings);
  await api("GET /sources/{name}/settings/progress", charted);
  await api("PUT /sources/{name}", charted, settings);
  await api("PUT /sources/{name}", charted, { ...settings, helm: { values: { password: canary("next") } } });
  await api("PUT /sources/{name}", charted, { ...settings, url: `http://me:${canary("url")}@127.0.0.1:1/chart` });
  await api("POST /sources/{name}/refresh", charted);
  for (const [ref, template] of Object.entries({
    copies: '{kind: ConfigMap, apiVersion: v1, metadata: {name: copy}, data: {a: "{{ .Values.password | b64enc }}"}}',
    fails: "{{ fail .Values.password }}",
  })) {
    repository.git("switch", "--quiet", "--create", ref);
    repository.commit("Probe", { "templates/probe.yaml": template, "templates/own.yaml": holding("own", "branch") });
    repository.git("switch", "--quiet", "main");
    const { objects } = await api("POST /sources/{name}/previews", { ...charted, ref });
    expect(objects !== undefined).toBe(ref === "copies");
  }
  for (const template of [
    "{{ fail .Values.password }}",
    `kind: Secret\nstringData: {a: "{{ .Values.password | b64enc }}`,
  ]) {
    repository.commit("Break the chart", { "templates/broken.yaml": template });
    await api("POST /sources/{name}/refresh", charted);
    expect((await api("GET /sources/{name}", charted)).lastError).not.toBeNull();
  }
  await api("POST /sources/{name}/webhook", charted, canary("webhook"));

  const verdicts = Object.fromEntries((await api("GET /objects")).items.map(({ name, verdict }) => [name, verdict]));
  expect(verdicts).toEqual({
    ...{ changed: "update", edited: "update", failing: "update", frozen: "recreate", pruned: "delete" },
    ...{ created: "create", charted: "create", denied: "invalid", misspelt: "invalid" },
    ...{ "not-base64": "invalid", "wrong-type": "invalid", "bad-json": "invalid" },
  });
  const edited = await server.api.reconciliation({ name: "edited" });
  const keep = { objectId: edited.object.id, path: "data.extra", scope: "object" };
  const { rule } = await api("POST /sources/{name}/rules/preview", app, keep);
  const { digest } = edited;
  await api("POST /reconciliations/{id}/comments", edited, { comment: "Who did this?" });
  await api("POST /reconciliations/{id}/reject", edited, { digest });
  await api("POST /reconciliations/{id}/reopen", edited, { digest });
  await api("POST /reconciliations/reject", {}, { items: [{ id: edited.id, digest }] });
  await api("POST /reconciliations/{id}/reopen", edited, { digest });
  await api("POST /reconciliations/{id}/approve", edited, { digest });
  const pending = (await server.api.get("/reconciliations?state=pending")).items;
  const items = pending.map(({ id, digest, object }) => ({ id, digest, confirm: object.name }));
  await api("POST /reconciliations/approve", {}, { items });
  await until(
    "the writes",
    async () => (await server.api.get("/reconciliations?state=approved&state=applying")).items.length === 0,
  );
  expect((await server.api.reconciliation({ name: "failing" })).state).toBe("failed");
  const { version } = await api("POST /sources/{name}/rules", app, { rule, reason: "A hotfix" });
  await api("PUT /sources/{name}/rules", app, { rules: [], version });
  const token = await api("POST /tokens", {}, { name: "ci", role: "viewer" });
  await api("POST /tokens/{id}/enable", token);
  await api("DELETE /tokens/{id}", token);
  await api("POST /clusters/{name}/confirm", (await api("GET /overview")).clusters[0]);

  const hooked = { name: "hooked" };
  const hooks = [holding("early", "hook"), pod("migrate")].map((object) => helmHook(object, "pre-install"));
  await api("PUT /sources/{name}", hooked, { type: "push", namespace });
  const release = await api("PUT /sources/{name}/manifests", hooked, stream([...hooks, holding("later", "later")]));
  const steps = (await server.api.get("/reconciliations?source=hooked")).items;
  await api("POST /reconciliations/approve", {}, { items: steps.map(({ id, digest }) => ({ id, digest })) });
  const failHook = async () => {
    await endPods(cluster.admin, namespace, "migrate", "Failed");
    return until("its failure", async () => (await server.api.get(`/revisions/${release.revisionId}`)).stoppedAt);
  };
  const stopped = await failHook();
  const step = { id: release.revisionId, step: stopped.id };
  await api("POST /revisions/{id}/steps/{step}/retry", step);
  await failHook();
  await api("GET /reconciliations/{id}/report", { id: stopped.reconciliationIds[0] });
  await api("POST /revisions/{id}/steps/{step}/skip", step, { reason: "Run by hand" });
  await until("its end", async () => (await server.api.get(`/revisions/${step.id}`)).outcome === "healthy");

  const gate = { type: "gate", mode: "hold", namespaces: [namespace], kinds: ["Secret"], failurePolicy: "Fail" };
  const { remove } = await installGate(cluster, server, { ...gate, name: "gated" });
  onTestFinished(remove);
  const held = heldWrites(server.api);
  const kubectl = (args, ...objects) => cluster.kubectl(["-n", namespace, ...args], stream(objects));
  const apply = (name, label) => kubectl(["apply", "-f", "-"], holding(name, label));
  const refusals = [
    await refusalOf(apply("gated", "gated-create")),
    await refusalOf(kubectl(["delete", "secret/changed"])),
  ];
  const approved = await held.of(apply("edited", "gated-update"));
  await held.approve(approved);
  await apply("edited", "gated-update");
  await held.reaches(approved, "applied");
  await until("word of the held writes", () => receiver.requests.some(({ json }) => json.event === "held"));
  await api("PUT /sources/{name}", { name: "gated" }, { ...gate, mode: "observe" });
  await apply("edited", "observed");
  await until("its record", async () => (await held.all("gated")).length === 4);

  await readEverything(recording, cookie, { preview });
  const [share] = (await api("GET /shares")).items;
  await api("POST /shares/{id}/enable", share);
  await api("DELETE /shares/{id}", share);
  await until("word of the failed write", () => receiver.requests.some(({ json }) => json.event === "write-failed"));
  await api("DELETE /sources/{name}", charted);
  await api("PUT /writers/{manager}", { manager: "script" }, { state: "expected" });
  await api("DELETE /session", {}, undefined, { cookie });
  await api("POST /people/remove", {}, { person: "admin" });

  writeFiles(root, { "desired.yaml": stream(DESIRED), "broken.yaml": UNPARSABLE[0] });
  const diffs = [
    ["desired.yaml", "text"],
    ["desired.yaml", "json"],
    ["desired.yaml", "markdown"],
    ["broken.yaml", "text"],
  ];
  const commands = diffs.map(([file, format]) =>
    spawnDriftgate(["diff", "--kubeconfig", cluster.kubeconfig, "-n", namespace, "-f", join(root, file), "-o", format]),
  );
  expect(await Promise.all(commands.map(({ exited }) => exited))).toEqual([2, 2, 2, 2]);

  // Read while it runs, so that the write-ahead log is among them.
  const files = readdirSync(dataDir, { recursive: true }).filter((file) => statSync(join(dataDir, file)).isFile());
  const places = [
    ...answers.map(({ route, text }) => [route, text]),
    ...files.map((file) => [file, readFileSync(join(dataDir, file), "latin1")]),
    ...commands.map(({ output }) => ["driftgate diff", output()]),
    ...receiver.requests.map(({ headers, body }) => ["a notification", JSON.stringify(headers) + body]),
    // kubectl quotes its own patch before the server's answer.
    ...refusals.map(({ message }) => ["a gate's refusal", message.slice(message.indexOf("denied the request"))]),
    ["Kubernetes Events", await cluster.kubectl(["get", "events", "-n", namespace, "-o", "json"])],
  ];
  await server.stop();
  places.push(["the log", server.output()], ["the event stream", await eventText]);
  expect(places.flatMap(([place, text]) => canariesIn(text).map((found) => `${place}: ${found}`))).toEqual([]);

  // A route that was never asked, or only ever refused, has proved nothing.
  const answered = new Set(answers.filter(({ ok }) => ok).map(({ route }) => route));
  const routes = [...appRoutes(), ...appPages().map((page) => `GET ${page}`)];
  expect(routes.filter((route) => !answered.has(route)).sort()).toEqual([
    "GET /api/v1/events",
    // These two need a fight. fights-gate.full.test.ts has one over a Secret, and searches them.
    "GET /api/v1/fights/{id}",
    "GET /fights/{id}",
    // It answers with no body.
    "POST /api/v1/sources/{name}/pull-requests/{number}/preview",
    "POST /api/v1/sources/{name}/webhook",
  ]);
  expect(await eventText).toContain("reconciliations");
  expect(answers.find(({ route }) => route === "GET /reconciliations/{id}").text).toContain("masked");
}, 300_000);
