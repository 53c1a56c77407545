import { join } from "node:path";
import { expect, test } from "vitest";
import { runProgram } from "../../lib/sandbox/programs";
import { mapTemplate } from "../support/charts";
import { folderOf, listOf, startCommand } from "../support/command";
import { configMap, inNamespace } from "../support/engine";
import { pathWithRenderers } from "../support/programs";
import { serveCharts } from "../support/published";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();

async function diff(args, objects?) {
  const env = { KUBECONFIG: cluster.kubeconfig, PATH: await pathWithRenderers() };
  const { code, stdout, stderr } = await startCommand(["diff", "-o", "json", ...args], env, objects).result;
  const found = stdout ? JSON.parse(stdout).objects : [];
  return { code, stderr, found, verdicts: Object.fromEntries(found.map(({ name, verdict }) => [name, verdict])) };
}

test("a chart is compared as its release would be upgraded, with what that would remove", async () => {
  const namespace = await cluster.namespace();
  const folder = folderOf({
    "chart/Chart.yaml": { apiVersion: "v2", name: "shop", version: "1.0.0" },
    "chart/values.yaml": { extra: true, size: "small" },
    "chart/templates/main.yaml": mapTemplate("main", {
      size: "{{ .Values.size | quote }}",
      token: "{{ randAlphaNum 20 }}",
    }),
    "chart/templates/extra.yaml": `{{ if .Values.extra }}${mapTemplate("extra", { a: "b" })}{{ end }}`,
    "prod.yaml": { extra: false, size: "medium" },
  });
  const chart = join(folder, "chart");
  const env = { HOME: folder, PATH: await pathWithRenderers(), KUBECONFIG: cluster.kubeconfig };
  await runProgram("helm", ["install", "web", chart, "-n", namespace], { env });
  const byHelm = await cluster.audit.writes({ namespace });

  const flags = ["-n", namespace, "-f", chart, "--release", "web", "--prune"];
  expect(await diff(flags)).toMatchObject({ code: 0, found: [] });
  const changed = await diff([...flags, "--values", join(folder, "prod.yaml"), "--set", "size=large"]);
  expect(changed).toMatchObject({ code: 1, verdicts: { main: "update", extra: "delete" } });
  const { fields } = changed.found.find(({ name }) => name === "main").plan;
  expect(fields.filter(({ triggers }) => triggers)).toMatchObject([{ path: "data.size", desired: "large" }]);
  expect(await cluster.audit.writes({ namespace })).toEqual(byHelm);
});

test("what kubectl applied is shown as removed only within a selector, or with --all", async () => {
  const namespace = await cluster.namespace();
  const labelled = (name, app) => ({ ...configMap(name, {}), metadata: { name, namespace, labels: { app } } });
  const [kept, dropped, other] = [labelled("kept", "shop"), labelled("dropped", "shop"), labelled("other", "blog")];
  await cluster.kubectl(["apply", "-f", "-"], listOf([kept, dropped, other]));
  await cluster.admin.create(inNamespace(namespace, labelled("by-a-controller", "shop")), { manager: "some-operator" });
  expect((await diff(["--prune", "-l", "app=shop"], [kept])).verdicts).toEqual({ dropped: "delete" });
  expect((await diff(["--prune", "--all"], [kept])).verdicts).toEqual({ dropped: "delete", other: "delete" });
  expect(await diff(["--values", "x"], [kept])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("for a chart"),
  });
});

test("a published chart is fetched, and takes the user's own values", async () => {
  const { url } = await serveCharts({ shop: ["1.0.0", "1.1.0", "2.0.0"] });
  const values = join(folderOf({ values: { size: "large" } }), "values");
  const flags = ["--chart", "shop", "--repo", url, "--chart-version", "^1", "--values", values];
  const { code, stderr, found } = await diff(["-n", await cluster.namespace(), ...flags]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Fetched shop 1.1.0")]);
  expect(found[0].plan.desired.data).toMatchObject({ size: "large", version: "1.1.0" });
});
