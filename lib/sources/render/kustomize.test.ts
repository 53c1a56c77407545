import { beforeAll, expect, test } from "vitest";
import { chart, configMap, gitopsScene } from "../../../e2e/support/gitops";
import { pathWithRenderers } from "../../../e2e/support/programs";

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
