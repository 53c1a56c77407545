import { delimiter } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { chartScene, mapTemplate, secretTemplate } from "../support/charts";
import { widget, widgetCrd } from "../support/engine";
import { helm3Folder, renderersFolder } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { PATH } = process.env;

const KEPT = secretTemplate(
  "db",
  { password: "{{ if $live }}{{ $live.data.password | b64dec }}{{ else }}{{ randAlphaNum 16 }}{{ end }}" },
  '{{- $live := lookup "v1" "Secret" .Release.Namespace "db" }}',
);

describe.each([
  ["Helm 4", renderersFolder],
  ["Helm 3", helm3Folder],
])("with %s", (_, folder) => {
  beforeAll(async () => void (process.env.PATH = [await folder(), PATH].join(delimiter)), 300_000);

  test("an installed release is in sync, as an upgrade at its revision, until something changes", async () => {
    const scene = await chartScene(
      cluster,
      {
        db: KEPT,
        seed: `{{ if .Release.IsInstall }}${mapTemplate("seed", { a: "x" })}{{ end }}`,
        stamp: mapTemplate("stamp", { revision: "{{ .Release.Revision | quote }}" }),
        size: mapTemplate("size", { size: "{{ .Values.size }}" }),
      },
      { size: "small" },
    );
    await scene.helm();
    await scene.helm();
    const gate = await scene.serve();
    expect(await scene.verdicts()).toEqual({ db: "in-sync", stamp: "in-sync", size: "in-sync" });

    await scene.change({ size: "large" });
    expect(await scene.verdicts()).toEqual({ db: "in-sync", stamp: "update", size: "update" });
    expect((await gate.open("stamp")).plan.desired.data).toEqual({ revision: "3" });
    await scene.helm();
    await scene.helm();
    await scene.refresh();
    expect(await scene.verdicts()).toEqual({ db: "in-sync", stamp: "in-sync", size: "in-sync" });
  });

  test("capabilities are what the cluster serves, and a kind that it lacks fails nothing else", async () => {
    const group = `${crypto.randomUUID().slice(0, 8)}.example.com`;
    const has = (name) => `{{ .Capabilities.APIVersions.Has ${name} | quote }}`;
    const data = {
      old: has('"policy/v1beta1"'),
      kind: has('"apps/v1/Deployment"'),
      own: has(`(print "${group}" "/v1")`),
    };
    const scene = await chartScene(cluster, {
      has: mapTemplate("has", data),
      w: JSON.stringify(widget(group, "w", {})),
    });
    const gate = await scene.serve();
    expect(await scene.verdicts()).toEqual({ has: "create", w: "unknown" });
    expect((await gate.open("has")).plan.desired.data).toEqual({ old: "false", kind: "true", own: "false" });

    await cluster.installCrd(widgetCrd(group));
    await scene.refresh();
    expect((await gate.open("has")).plan.desired.data.own).toBe("true");
  });

  test("only the objects that depend on a denied lookup are unknown", async () => {
    const scene = await chartScene(cluster, {
      db: KEPT,
      helper:
        '{{ define "port" }}{{ dig "data" "port" "80" (lookup "v1" "Secret" .Release.Namespace "net") }}{{ end }}',
      port: mapTemplate("port", { port: '{{ include "port" . | quote }}' }),
      seed: `{{ if .Release.IsInstall }}${mapTemplate("seed", { a: "x" })}{{ end }}`,
      plain: mapTemplate("plain", { a: "x" }),
    });
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get", "list", "watch"] }];
    const gate = await scene.serve({}, (await cluster.restrictedUser(rules)).kubeconfig);
    expect(await scene.verdicts()).toEqual({ db: "unknown", port: "unknown", seed: "unknown", plain: "create" });
    expect((await gate.object("port")).plan.problems[0].message).toBe(
      `Its chart looks up Secret objects in ${scene.namespace}, which these credentials may not get.`,
    );
    expect((await gate.object("seed")).plan.problems[0].message).toContain("whether Helm has installed its release");
  });
});

test("what a chart reads from the live object is never written back over a later value", async () => {
  const id = '{{ dig "data" "id" "first" (lookup "v1" "ConfigMap" .Release.Namespace "own") }}';
  const scene = await chartScene(cluster, { db: KEPT, own: mapTemplate("own", { id, fixed: "a" }) });
  await scene.helm();
  await cluster.admin.patch(scene.at("ConfigMap", "own"), "merge", { data: { id: "second" } });
  const gate = await scene.serve();
  await scene.refresh();

  await cluster.admin.patch(scene.at("Secret", "db"), "merge", { stringData: { password: "rotated!" } });
  await cluster.admin.patch(scene.at("ConfigMap", "own"), "merge", { data: { id: "third", fixed: "b" } });
  const { plan } = await gate.untilObject("own", ({ verdict }) => verdict === "update");
  expect(plan.patch).toEqual([{ op: "replace", path: "/data/fixed", value: "a" }]);
  expect(await gate.history({ name: "db" })).toEqual([]);
});

test("a lookup stays within the source's reach, and an object that it no longer yields is not pruned", async () => {
  const other = await cluster.namespace();
  await cluster.admin.create({ apiVersion: "v1", kind: "Secret", metadata: { name: "theirs", namespace: other } });
  const scene = await chartScene(cluster, {
    found: `{{ if lookup "v1" "Namespace" "" "default" }}${mapTemplate("found", { a: "x" })}{{ end }}`,
    theirs: mapTemplate("theirs", { a: `{{ lookup "v1" "Secret" "${other}" "theirs" | len | quote }}` }),
  });
  const gate = await scene.serve({ prune: true });
  expect((await gate.object("theirs")).plan.problems[0].message).toContain("only the Secrets of its own namespace");
  await gate.apply("found");

  const { type, path, namespace } = await scene.source();
  await gate.put("app", { type, path, namespace, prune: true, confine: { namespaces: [namespace] } });
  await scene.refresh();
  expect((await gate.object("found")).plan).toMatchObject({
    verdict: "unknown",
    problems: [{ message: expect.stringContaining("`confine` leaves out") }],
  });
});
