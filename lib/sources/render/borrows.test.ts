import { beforeAll, expect, test } from "vitest";
import {
  chart,
  configMap,
  fluxSource,
  gitopsScene,
  helmRelease,
  kustomization,
  OWN_URL,
} from "../../../e2e/support/gitops";
import { pathWithRenderers } from "../../../e2e/support/programs";

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

const live = [configMap("facts", { REGION: "north" })];
const fleet = fluxSource("GitRepository", "fleet", { url: OWN_URL, ref: { branch: "main" } });

test("only the object into which a chart puts what it looked up is marked", async () => {
  const files = {
    ...{ "cluster/fleet.yaml": fleet, "cluster/store.yaml": helmRelease("store") },
    ...chart("chart", { region: '(lookup "v1" "ConfigMap" "shop" "facts").data | toJson | b64enc' }),
    "chart/templates/plain.yaml": configMap("plain", { a: "1" }),
  };
  const made = await gitopsScene("flux", files, { live }).load();
  expect([made["store-settings"].borrows, made.plain.borrows]).toEqual([true, undefined]);
});

test("a variable marks what Flux fills in from the cluster, and not from the repository", async () => {
  const postBuild = { substituteFrom: [{ kind: "ConfigMap", name: "facts" }] };
  const files = {
    ...{ "cluster/fleet.yaml": fleet, "cluster/apps.yaml": kustomization("apps", { postBuild }) },
    "apps/site.yaml": configMap("site", { region: "${REGION}" }),
  };
  const scene = gitopsScene("flux", files, { live });
  expect((await scene.load()).site).toMatchObject({ data: { region: "north" }, borrows: true });
  const { site } = await scene.load({ "cluster/facts.yaml": configMap("facts", { REGION: "south" }) });
  expect([site.data, site.borrows]).toEqual([{ region: "south" }, undefined]);
});
