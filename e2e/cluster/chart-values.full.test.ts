import { hash, X509Certificate } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { exportOf } from "../../lib/report/export";
import { chartScene, mapTemplate, secretTemplate } from "../support/charts";
import { pathWithRenderers } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin } = cluster;
const LOOKED_UP = '{{- $it := (lookup "v1" "Secret" .Release.Namespace "vault").data.password | b64dec }}';
const CANARY = "canary-7f3a9c";

const deployment = (annotation, env = "[]") => `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {roll: "${annotation}"}}
    spec: {containers: [{name: web, image: "web:1", env: ${env}}]}
`;

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

async function withVault(templates) {
  const scene = await chartScene(cluster, templates);
  await admin.create({ ...scene.at("Secret", "vault"), stringData: { password: CANARY } });
  return scene;
}

test("a password that Helm drew stands, inside a text that changes and in an object that is new", async () => {
  const url = "postgres://{{ .Values.user }}:{{ $it }}@{{ .Values.host }}/shop";
  const db = secretTemplate("db", { password: "{{ $it }}", url }, "{{- $it := randAlphaNum 16 }}");
  const copy = `{{ if .Values.copy }}\n---${mapTemplate("copy", { line: "pw={{ $it }}" })}{{ end }}`;
  const scene = await chartScene(cluster, { db: db + copy }, { user: "one", host: "a" });
  await scene.helm();
  const { password } = await scene.secret("db");
  await scene.serve();
  expect(await scene.verdicts()).toEqual({ db: "in-sync" });

  await scene.change({ user: "another", host: "b", copy: true });
  expect(await scene.shown()).not.toContain(password);
  await scene.approveAll();
  expect(await scene.secret("db")).toEqual({ password, url: `postgres://another:${password}@b/shop` });
  expect(await scene.map("copy")).toEqual({ line: `pw=${password}` });
});

test("a draw stays with its argument when the list changes, and with its base64 in a new file", async () => {
  const args = 'args: [{{ if .Values.more }}-v, {{ end }}--token, "{{ randAlphaNum 16 }}", --port, "80"], env:';
  const file = `{{ if .Values.more }}\n---${mapTemplate("file", { line: "auth={{ b64enc $it }};" })}{{ end }}`;
  const db = secretTemplate("db", { password: "{{ $it }}" }, "{{- $it := randAlphaNum 16 }}") + file;
  const scene = await chartScene(cluster, { db, web: deployment("no").replace("env:", args) });
  const liveArgs = async () =>
    (await admin.get(scene.at("Deployment", "web", "apps/v1"))).spec.template.spec.containers[0].args;
  await scene.helm();
  const [before, { password }] = [await liveArgs(), await scene.secret("db")];
  await scene.serve();
  await scene.change({ more: true });
  expect(await scene.shown()).not.toContain(btoa(password));
  await scene.approveAll();
  expect(await liveArgs()).toEqual(["-v", ...before]);
  expect(await scene.map("file")).toEqual({ line: `auth=${btoa(password)};` });
});

test("a draw carries no live Secret into a namespace's name, nor out of the Secret's annotation", async () => {
  const head = "{{- $a := randAlpha 16 | lower }}{{ $b := randAlpha 16 }}";
  const vault = secretTemplate("vault", { password: "{{ $a }}" }, head);
  const scene = await chartScene(cluster, {
    all: [
      vault.replace("name: vault", 'name: vault\n  annotations: {example.com/original: "{{ $b }}"}'),
      mapTemplate("far", { a: "x" }).replace("name: far", "name: far\n  namespace: {{ $a }}"),
      mapTemplate("near", { a: "{{ $b }}" }),
    ].join("---"),
  });
  const { metadata, ...type } = scene.at("Secret", "vault");
  const annotations = { "example.com/original": `was ${CANARY}` };
  await admin.create({ ...type, metadata: { ...metadata, annotations }, stringData: { password: CANARY } });
  await scene.serve();
  expect(Object.keys(await scene.verdicts()).sort()).toEqual(["far", "near", "vault"]);
  expect(await scene.shown()).not.toContain(CANARY);
});

test("nothing is written that a chart makes from an encrypted value", async () => {
  const sealed = (type) => `ENC[AES256_GCM,data:c2VhbGVk,iv:aXY=,tag:dGFn,type:${type}]`;
  const scene = await chartScene(cluster, {
    db: secretTemplate("db", { password: "{{ .Values.password | quote }}" }),
    web: deployment("{{ sha256sum .Values.password }}"),
    users: secretTemplate("users", { auth: '{{ htpasswd "admin" .Values.password }}' }),
    debug: `{{ if .Values.debug }}${mapTemplate("debug", { a: "x" })}{{ end }}`,
    plain: mapTemplate("plain", { a: "{{ randAlpha 9 }}" }),
  });
  scene.write({ "secrets.yaml": `password: ${sealed("str")}\ndebug: ${sealed("bool")}\n` });
  await scene.serve({ helm: { valuesFiles: ["secrets.yaml"] } });
  const unknown = { web: "unknown", users: "unknown", debug: "unknown" };
  expect(await scene.verdicts()).toEqual({ db: "skipped", plain: "create", ...unknown });
});

test("an object that an encrypted value may switch on is never pruned", async () => {
  const sealed = (type) => `ENC[AES256_GCM,data:c2VhbGVk,iv:aXY=,tag:dGFn,type:${type}]`;
  const when = (name, condition) => `{{ if ${condition} }}${mapTemplate(name, { a: "{{ randAlpha 9 }}" })}{{ end }}`;
  const templates = {
    cache: when("cache", "not .Values.small"),
    standby: when("standby", 'eq .Values.mode "ha"'),
    plain: mapTemplate("plain", { a: "x" }),
  };
  const scene = await chartScene(cluster, templates, { small: false, mode: "ha" });
  await scene.serve({ prune: true });
  await scene.approveAll();

  const { revisionId } = await scene.change({ small: sealed("bool"), mode: sealed("str") });
  expect(await scene.verdicts()).toEqual({ cache: "unknown", standby: "orphaned", plain: "in-sync" });
  expect(JSON.stringify((await scene.gate.object("standby")).plan.problems)).toContain("SOPS");
  expect(await scene.change({ small: sealed("bool"), mode: sealed("str"), unused: 1 })).toMatchObject({ revisionId });

  scene.write({ "templates/plain.yaml": null, "templates/cache.yaml": null });
  await scene.refresh().catch(() => undefined);
  expect(JSON.stringify((await scene.source()).lastError)).toContain("makes no object");
});

test("a hash of a generated password is that of the password which stands", async () => {
  const hashes = { whole: "{{ sha256sum $it | quote }}", cut: "v-{{ b64enc $it | sha1sum | trunc 12 }}" };
  const all = [
    secretTemplate("db", { password: "{{ $it }}" }, "{{- $it := randAlphaNum 16 }}"),
    deployment("{{ sha256sum $it }}"),
    `\n{{ if .Values.more }}${mapTemplate("users", hashes)}{{ end }}`,
  ].join("---");
  const scene = await chartScene(cluster, { all });
  await scene.helm();
  const { password } = await scene.secret("db");
  await scene.serve();
  await scene.change({ more: true });
  expect(await scene.verdicts()).toEqual({ db: "in-sync", web: "in-sync", users: "create" });
  expect(await scene.shown()).not.toContain(hash("sha256", password));
  await scene.approveAll();
  const cut = `v-${hash("sha1", btoa(password)).slice(0, 12)}`;
  expect(await scene.map("users")).toEqual({ whole: hash("sha256", password), cut });
});

test("a draw outlasts other changes and a restart, and one that someone replaced stays replaced", async () => {
  const scene = await chartScene(
    cluster,
    {
      db: secretTemplate("db", {
        password: "{{ randAscii 20 | quote }}",
        id: "{{ uuidv4 }}",
        user: "{{ .Values.user }}",
      }),
      named: mapTemplate("run-{{ randAlpha 5 | lower }}", { at: "{{ now | unixEpoch | quote }}" }),
    },
    { user: "one" },
  );
  const gate = await scene.serve();
  const { revisionId } = await scene.source();
  const names = Object.keys(await scene.verdicts());
  expect(await scene.change({ user: "one", unused: 1 })).toMatchObject({ revisionId, lastError: null });
  await scene.approveAll();
  const { id } = await scene.secret("db");

  await admin.patch(scene.at("Secret", "db"), "merge", { stringData: { password: "by hand", user: "edited" } });
  await gate.untilObject("db", ({ verdict }) => verdict === "update");
  await scene.approveAll();
  await scene.restart();
  await scene.change({ user: "two" });
  await scene.approveAll();
  expect(await scene.secret("db")).toEqual({ password: "by hand", id, user: "two" });
  expect(Object.keys(await scene.verdicts())).toEqual(names);
});

test("a generated part that cannot be found in the live text is drawn again, and the plan says so", async () => {
  const scene = await chartScene(cluster, { file: mapTemplate("file", { text: "key={{ randAlphaNum 12 }};v=2" }) });
  await admin.create({ ...scene.at("ConfigMap", "file"), data: { text: "something else" } });
  const gate = await scene.serve();
  expect((await gate.open("file")).plan.problems).toEqual([
    { severity: "warning", path: "data.text", message: expect.stringContaining("drawn again") },
  ]);
});

test("certificates are drawn again only for other names, and a salted hash only for other values", async () => {
  const head = '{{- $ca := genCA "ca" 9 }}{{ $it := genSignedCert "web" nil (list .Values.host) 9 $ca }}';
  const tls = { crt: "{{ $it.Cert | quote }}", key: "{{ $it.Key | quote }}", ca: "{{ $ca.Cert | quote }}" };
  const scene = await chartScene(
    cluster,
    {
      tls: `${secretTemplate("tls", tls, head)}---${mapTemplate("trust", { bundle: "{{ $ca.Cert | b64enc }}" })}`,
      users: secretTemplate("users", { auth: '{{ htpasswd "admin" .Values.password }}' }),
    },
    { host: "a.example.com", password: "one" },
  );
  await scene.helm();
  await scene.serve();
  expect(await scene.verdicts()).toEqual({ tls: "in-sync", trust: "in-sync", users: "in-sync" });

  await scene.change({ host: "a.example.com", password: "two" });
  expect(await scene.verdicts()).toEqual({ tls: "in-sync", trust: "in-sync", users: "update" });
  await scene.change({ host: "b.example.com", password: "two" });
  await scene.approveAll();
  const certificate = new X509Certificate((await scene.secret("tls")).crt);
  expect(certificate.subjectAltName).toBe("DNS:b.example.com");
  expect(certificate.verify(new X509Certificate(atob((await scene.map("trust")).bundle)).publicKey)).toBe(true);
});

test("a generated checksum restarts Pods only when the release changes something else", async () => {
  const checksum = "{{ include (print .Template.BasePath `/db.yaml`) . | sha256sum }}";
  const db = secretTemplate("db", { password: "{{ randAlphaNum 16 }}", user: "{{ .Values.user }}" });
  const scene = await chartScene(cluster, { db, web: deployment(checksum) }, { user: "one" });
  const [quiet, rolling] = [
    { db: "in-sync", web: "in-sync" },
    { db: "update", web: "update" },
  ];
  await scene.helm();
  const gate = await scene.serve();
  expect(await scene.verdicts()).toEqual(quiet);
  await scene.change({ user: "two" });
  expect(await scene.verdicts()).toEqual(rolling);
  await scene.change({ user: "one" });
  expect(await scene.verdicts()).toEqual(quiet);

  await scene.change({ user: "two" });
  await gate.apply("db");
  await scene.restart();
  expect(await scene.verdicts()).toEqual({ db: "in-sync", web: "update" });
  await scene.approveAll();
  await scene.change({ user: "one" });
  expect(await scene.verdicts()).toEqual(rolling);
  await scene.helm();
  await scene.refresh();
  expect(await scene.verdicts()).toEqual(quiet);
});

test("a looked-up Secret is written where the chart puts it, and shown nowhere, then or after", async () => {
  const data = { plain: "{{ $it }}", loud: "{{ upper $it }}", mixed: "{{ $it }}{{ randAlpha 4 }}", open: "ordinary" };
  const scene = await withVault({
    copy: mapTemplate("copy", data, LOOKED_UP),
    web: LOOKED_UP + deployment("{{ $it }}", '[{name: "A{{ $it }}", value: "{{ substr 7 11 $it }}"}]'),
    bad: mapTemplate("bad", { a: "x" }, LOOKED_UP).replace("name: bad", 'name: bad\n  labels: {a: "{{ $it }} !"}'),
  });
  const gate = await scene.serve({ prune: true });
  const expectHidden = async () => expect(await scene.shown()).not.toMatch(/canary-|7f3a(?![\da-f])/i);
  expect(await scene.verdicts()).toEqual({ copy: "create", web: "create", bad: "invalid" });
  expect((await gate.open("copy")).plan.desired.data).toMatchObject({ plain: "<masked>", open: "ordinary" });
  await gate.apply("copy");
  await gate.apply("web");
  expect(await scene.map("copy")).toMatchObject({ plain: CANARY, loud: CANARY.toUpperCase() });
  await expectHidden();

  await admin.patch(scene.at("Secret", "vault"), "merge", { stringData: { password: "canary-second" } });
  await scene.refresh();
  const review = await gate.open("copy");
  expect(review.plan.desired.data.plain).toBe("<masked, changed>");
  for (const format of ["patch", "kubectl"]) expect(exportOf(review, format, "").kind).toBe("refused");
  await expectHidden();

  scene.write({ "templates/copy.yaml": mapTemplate("copy", { open: "ordinary" }), "templates/web.yaml": null });
  await scene.refresh();
  expect(await scene.verdicts()).toMatchObject({ copy: "update", web: "delete" });
  await expectHidden();
});

test.each([
  ["a complaint", "{{ fail $it }}", "helm failed"],
  ["a complaint that a decoy does not cause", '{{ if hasPrefix "c" $it }}{{ fail $it }}{{ end }}', "is not shown"],
  ["broken YAML", "a: {{ $it }}: [", "templates/a.yaml"],
  ["a name", mapTemplate("{{ $it }}", { a: "x" }), "decides an object's name"],
  ["a name with a draw in it", mapTemplate("{{ $it }}-{{ randNumeric 9 }}", { a: "x" }), "decides an object's name"],
  ["a key", mapTemplate("a", { "{{ $it }}": "x" }), "Which fields it has depends on the value of a Secret"],
  [
    "a denied lookup",
    mapTemplate("a", { a: '"{{ lookup "v1" "Secret" $it "a" }}"' }),
    "something that it may not read",
  ],
])("a chart cannot show a Secret in %s", async (_, text, said) => {
  const scene = await withVault({ a: `${LOOKED_UP}\n${text}` });
  const shown = await scene.serve().then(scene.shown, ({ message }) => message);
  expect(shown).toContain(said);
  expect(shown).not.toContain(CANARY);
});
