import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { application, chart, CHARTS_URL, configMap, gitopsScene, kustomization } from "../../../e2e/support/gitops";
import { pathWithRenderers } from "../../../e2e/support/programs";
import { writeFiles } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";
import { parseManifests } from "../../manifest/parse";

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

const built = (content, files = {}) =>
  gitopsScene(undefined, { "cluster/kustomization.yaml": content, ...files }).load();

test("a kustomization may name a file anywhere in its repository", async () => {
  const got = await built({ resources: ["../common/a.yaml"] }, { "common/a.yaml": configMap("a") });
  expect(got.a.file).toBe("common/a.yaml");
});

test.each([
  { resources: ["../../outside.yaml"] },
  { resources: ["{/../../../outside.yaml"] },
  { configMapGenerator: [{ name: "a", envs: ["{/../../../outside"] }] },
  { configMapGenerator: [{ name: "a", files: ["a:b=../../outside"] }] },
  { configMapGenerator: [{ name: "a", fileſ: ["../../outside"] }] },
  { patches: [{ path: "\n/../../../outside" }] },
])("but none outside it: %j", async (content) => {
  await expect(built(content)).rejects.toThrow("is outside the source's repository");
});

function outside() {
  const folder = folderForTest();
  writeFiles(folder, { "a.yaml": configMap("outside"), "a.txt": "outside" });
  return folder;
}

test.each(["{base", "{base/", "{/../base"])(
  "a base that is named like inline YAML is not built unchecked: %s",
  async (name) => {
    const file = join(name, "kustomization.yaml");
    const content = { resources: [name], configMapGenerator: [{ name: "a", files: [file] }] };
    const files = { [join("cluster", file)]: { resources: [join(outside(), "a.yaml")] } };
    await expect(built(content, files)).rejects.toThrow("reads both as YAML and as the path");
  },
);

test.each(["\u0085", "\u2028"])("what only Go reads as a new line hides no path: %j", async (end) => {
  const folder = outside();
  const plugin = "apiVersion: builtin\nkind: ConfigMapGenerator\nliterals: [k=v]\nmetadata: {name: NAME}\n";
  const hiding = (name) => `${plugin.replace("NAME", name)}# ${end}files: [${folder}/a.txt]\n`;
  const got = await built(
    { resources: ["base"], generators: ["plugin.yaml", hiding("inline")] },
    {
      "cluster/base/kustomization.yaml": `configMapGenerator: [{name: b}]\n# ${end}resources: [${folder}/a.yaml]\n`,
      "cluster/plugin.yaml": hiding("file"),
    },
  );
  expect(got.manifests.map(({ object }) => object.data)).toEqual([undefined, { k: "v" }, { k: "v" }]);
});

const SHOWN = { size: ".Values.size", tier: ".Values.tier", zone: ".Values.zone", in: ".Release.Namespace" };
const DEFAULTS = { size: "small", tier: "free", zone: "eu" };

test("helmCharts give what kustomize build --enable-helm does", async () => {
  const inline = { valuesInline: { size: "inline", zone: null } };
  const entries = [
    { releaseName: "a", namespace: "other", valuesFile: "prod.yaml", ...inline, includeCRDs: true },
    { releaseName: "b", valuesFile: "prod.yaml", ...inline, valuesMerge: "merge" },
    { releaseName: "c", valuesFile: "prod.yaml", ...inline, valuesMerge: "replace" },
    { ...inline, additionalValuesFiles: ["prod.yaml"] },
    { releaseName: "e", ...inline },
  ];
  const scene = gitopsScene(undefined, {
    ...chart("cluster/charts/shop", SHOWN, DEFAULTS),
    "cluster/charts/shop/crds/a.yaml": configMap("definition", { k: "v" }),
    "cluster/prod.yaml": { size: "large", tier: "paid", zone: "us" },
    ...chart("base/charts/shop", SHOWN, DEFAULTS),
    "base/kustomization.yaml": { helmCharts: [{ name: "shop", releaseName: "base" }] },
    "cluster/kustomization.yaml": {
      resources: ["../base"],
      namespace: "shop",
      namePrefix: "our-",
      helmCharts: entries.map((entry) => ({ name: "shop", ...entry })),
    },
  });
  const objects = ({ manifests }) => Object.fromEntries(manifests.map(({ object }) => [object.metadata.name, object]));
  const real = execFileSync("kustomize", ["build", "--enable-helm", join(scene.root, "cluster")]).toString();
  expect(objects(await scene.load())).toEqual(objects({ manifests: parseManifests(real) }));
}, 120_000);

test("an Application's kustomization has its chart fetched and patched, and keeps what the chart drew", async () => {
  const helmCharts = [{ name: "shop", repo: CHARTS_URL, version: "1.0.0", releaseName: "store" }];
  const patch = JSON.stringify([{ op: "add", path: "/data/patched", value: "yes" }]);
  const scene = gitopsScene(
    "argocd",
    {
      "cluster/app.yaml": application("app", { path: "app" }),
      "app/kustomization.yaml": { helmCharts, patches: [{ patch, target: { kind: "ConfigMap" } }] },
    },
    {
      elsewhere: {
        [`${CHARTS_URL}/shop@1.0.0`]: chart(".", { size: ".Values.size", key: "randAlphaNum 20" }, DEFAULTS),
      },
    },
  );
  const { "store-settings": first } = await scene.load();
  expect(first).toMatchObject({
    data: { size: "small", patched: "yes" },
    file: ".remotes/shop/templates/settings.yaml",
  });
  expect(first.drawn).toMatchObject([{ at: ["data", "key"] }]);
  helmCharts[0].valuesInline = { size: "large" };
  const { "store-settings": second } = await scene.load({ "app/kustomization.yaml": { helmCharts } });
  expect(second.data).toEqual({ size: "large", key: first.data.key });
}, 120_000);

test("helmCharts name all their addresses at once, read nothing outside, and are refused under Flux", async () => {
  const helmCharts = ["one", "two"].map((name) => ({ name, repo: `https://${name}.invalid` }));
  await expect(built({ helmCharts })).rejects.toThrow(/one\.invalid.*two\.invalid/s);
  const local = chart("cluster/charts/shop", SHOWN);
  for (const more of [{ valuesFile: "../../a" }, { additionalValuesFiles: ["../../a"] }, { name: "../../../a" }])
    await expect(built({ helmCharts: [{ name: "shop", ...more }] }, local)).rejects.toThrow("is outside");
  const files = { "cluster/a.yaml": kustomization("app"), "app/kustomization.yaml": { helmCharts } };
  expect((await gitopsScene("flux", files).load()).app.unrendered).toContain("which Flux does not build");
});

test("a subchart that is used twice gives its CRDs once", async () => {
  const dependencies = ["one", "two"].map((alias) => ({ name: "shop", version: "1.0.0", alias }));
  const got = await gitopsScene(undefined, {
    ...chart("cluster/charts/shop", {}),
    "cluster/charts/shop/templates/settings.yaml": "",
    "cluster/charts/shop/crds/a.yaml": configMap("definition"),
    "cluster/Chart.yaml": { apiVersion: "v2", name: "ours", version: "1.0.0", dependencies },
  }).load();
  expect(got.manifests).toHaveLength(1);
});
