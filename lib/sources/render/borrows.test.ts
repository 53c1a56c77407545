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

test("a name that a lookup, a variable or a release's values may have made is marked", async () => {
  const facts = [{ kind: "ConfigMap", name: "facts" }];
  const valuesFrom = [{ ...facts[0], valuesKey: "REGION", targetPath: "region" }];
  const region = '(dig "data" "REGION" "none" (lookup "v1" "ConfigMap" "shop" "facts"))';
  const files = {
    "cluster/fleet.yaml": fleet,
    "cluster/apps.yaml": kustomization("apps", { postBuild: { substituteFrom: facts } }),
    "cluster/valued.yaml": helmRelease("valued", { valuesFrom }),
    "apps/store.yaml": helmRelease("store"),
    "apps/site.yaml": configMap("site", { region: "${REGION}" }),
    "apps/edge.yaml": configMap("edge-${REGION}"),
    ...chart("chart", { region }),
    "chart/templates/zone.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-{{ ${region} }}`,
  };
  const made = await gitopsScene("flux", files, { live }).load();
  const marked = made.names.filter((name) => made[name].borrowsName);
  expect(marked).toEqual(["edge-north", "store-north", "valued-north", "valued-settings"]);
  expect([made.site.borrows, made["store-settings"].borrows, made.store.borrows]).toEqual([true, true, undefined]);
});
