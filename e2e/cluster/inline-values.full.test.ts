import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { withReadableValues } from "../../lib/sources/inline-values";
import { listHistory } from "../../lib/store/history";
import { chartScene, mapTemplate, secretTemplate } from "../support/charts";
import { pathWithRenderers } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const MASK = "<masked>";
const shown = mapTemplate("web", { all: '{{ omit .Values "db" | toJson | quote }}' });

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

async function serve(templates, values) {
  const scene = await chartScene(cluster, { shown, ...templates });
  const { store, put } = await scene.serve({ helm: { values } });
  const { path, namespace } = await scene.source();
  return Object.assign(scene, {
    read: async () => (await withReadableValues(store, await scene.source())).helm.values,
    save: (values) => put("app", { type: "directory", path, namespace, intervalSeconds: 3600, helm: { values } }),
    edits: async () =>
      (await listHistory(store, { type: ["source-changed"], limit: 9 }, { withValues: true })).items
        .map(({ message }) => message)
        .join("\n"),
    lastEdit: async (options) => (await listHistory(store, { type: ["source-changed"], limit: 1 }, options)).items[0],
  });
}

test("a value is masked if it is a credential, or reaches a Secret in any form", async () => {
  const db = secretTemplate("db", {
    whole: "{{ .Values.db.dsn }}",
    hashed: "{{ sha256sum .Values.db.seed }}",
    number: '"{{ .Values.db.code }}"',
    beside: "{{ randAlphaNum 16 }}:{{ upper .Values.db.word }}",
  });
  const plain = { replicas: 3, tag: "v1.2", debug: true, hosts: ["a.example", "b.example"] };
  const scene = await serve(
    { db },
    {
      ...plain,
      db: { dsn: "one-secret", seed: "two-secret", code: 731, word: "four-secret", size: "8Gi", password: "unused" },
      env: [
        { name: "API_TOKEN", value: "five-secret" },
        { name: "LEVEL", value: "info" },
      ],
      args: ["--token", "six-secret", "https://me:seven@example.com"],
    },
  );
  expect(await scene.read()).toEqual({
    ...plain,
    db: { dsn: MASK, seed: MASK, code: MASK, word: MASK, size: "8Gi", password: MASK },
    env: [
      { name: "API_TOKEN", value: MASK },
      { name: "LEVEL", value: "info" },
    ],
    args: ["--token", MASK, MASK],
  });
});

test("a value inside a salted hash is masked, and so is one whose decoy the chart refuses", async () => {
  const head = '{{- if ne .Values.db.mode "strict" }}{{ fail "No such mode" }}{{ end }}';
  const db = secretTemplate("db", { auth: '{{ htpasswd "me" .Values.db.phrase | quote }}' }, head);
  const scene = await serve({ db }, { tag: "v1.2", db: { phrase: "open-sesame", mode: "strict" } });
  expect(await scene.read()).toEqual({ tag: "v1.2", db: { phrase: MASK, mode: MASK } });
});

test("a value is masked once the chart puts it in a Secret, and stays so when it no longer does", async () => {
  const scene = await serve({}, { db: { on: true, dsn: "one-secret" } });
  expect((await scene.read()).db.dsn).toBe("one-secret");

  const db = secretTemplate("db", { dsn: "{{ .Values.db.dsn }}" });
  scene.write({ "templates/db.yaml": `{{ if .Values.db.on }}${db}{{ end }}` });
  await scene.refresh();
  expect((await scene.read()).db.dsn).toBe(MASK);

  await scene.save({ db: { on: false, dsn: MASK } });
  expect(await scene.read()).toEqual({ db: { on: false, dsn: MASK } });
});

test("a mask keeps its value in a list that is edited, and cannot be moved to another name", async () => {
  const token = { name: "API_TOKEN", value: "one-secret" };
  const users = [
    { user: "a", password: "two-secret" },
    { user: "b", password: "three-secret" },
  ];
  const scene = await serve({}, { env: [token], users, args: ["--token", "four-secret"] });
  const read = await scene.read();
  const level = { name: "LEVEL", value: "info" };
  await scene.save({ env: [level, ...read.env], users: read.users.slice(1), args: ["-v", ...read.args] });
  await scene.approveAll();
  expect(JSON.parse((await scene.map("web")).all)).toEqual({
    env: [level, token],
    users: users.slice(1),
    args: ["-v", "--token", "four-secret"],
  });

  await expect(scene.save({ env: [{ name: "SHOWN", value: MASK }] })).rejects.toThrow(
    "Give the value of helm.values.env[0].value",
  );
  await expect(scene.save({ args: [MASK, MASK] })).rejects.toThrow("Give the value of helm.values.args[0]");
});

test("the history names each changed value, and has the readable ones only for editors, encrypted", async () => {
  const scene = await serve({}, { replicas: 2, db: { password: "one-secret", zone: "first-zone" } });
  await scene.save({ replicas: 3, db: { password: "two-secret", zone: "second-zone" } });
  expect((await scene.lastEdit({ withValues: true })).message).toBe(
    'helm.values.replicas: 2 → 3; helm.values.db.password: changed; helm.values.db.zone: "first-zone" → "second-zone"',
  );
  expect(await scene.lastEdit()).toMatchObject({
    summary: "Changed helm.values.replicas, helm.values.db.password and helm.values.db.zone",
    message: "helm.values.replicas: changed; helm.values.db.password: changed; helm.values.db.zone: changed",
  });
  await scene.gate.stop();
  for (const name of readdirSync(scene.gate.dataDir))
    expect(readFileSync(join(scene.gate.dataDir, name), "latin1")).not.toMatch(/-secret|-zone/);
});

test("the history masks a value that later reached a Secret, also once the source has dropped it", async () => {
  const db = secretTemplate("db", { dsn: "{{ .Values.db.dsn }}", code: '"{{ .Values.db.code }}"' });
  const scene = await serve({ db: `{{ if .Values.db.on }}${db}{{ end }}` }, { db: { on: false } });
  await scene.save({ zone: "east", db: { on: false, dsn: "one-secret", code: 97531 } });
  expect(await scene.edits()).toMatch(/"one-secret".*97531/);

  await scene.save({ zone: "east", db: { on: true, dsn: "one-secret", code: 97531 } });
  await scene.save({ zone: "east", db: { on: false } });
  expect(await scene.edits()).toContain('"east"');
  expect(await scene.edits()).not.toMatch(/one-secret|97531/);
});
