import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  chart,
  CHARTS_URL,
  configMap,
  fluxSource,
  gitopsScene,
  helmRelease,
  kustomization,
  OWN_URL,
  secret,
} from "../../../../../e2e/support/gitops";
import { pathWithRenderers } from "../../../../../e2e/support/programs";
import { initRepository } from "../../../../../e2e/support/repository";
import { barePlan } from "../../../../plan";
import { Inputs } from "../../inputs";
import { renderFolder } from "../../render";
import { suggestRenderer } from "../suggest";
import { releaseNameOf } from "./helm-release";

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

const flux = (files, surroundings) => gitopsScene("flux", files, surroundings);
const SIZES = { size: ".Values.size", tier: ".Values.tier", version: ".Chart.Version" };
const from = (...references) => ({ postBuild: { substituteFrom: references } });
const published = (version, name = "charts") => ({
  chart: { spec: { chart: "shop", version, sourceRef: { kind: "HelmRepository", name } } },
});
/** All that a reviewer could read. */
const shown = ({ manifests }) =>
  JSON.stringify(
    manifests.map(({ object, origin }) => [
      origin,
      barePlan("unknown", { desired: object, observed: null, problems: [] }),
      object["driftgate.io/provenance"],
    ]),
  );

test("follows Kustomizations and HelmReleases, and says what each object comes from", async () => {
  const { load } = flux(
    {
      "cluster/apps.yaml": kustomization("apps", { postBuild: { substitute: { TIER: "paid" } } }),
      "apps/site.yaml": configMap("site", { tier: "${TIER}", zone: "${ZONE:=eu}", shell: "$${HOME} $HOME" }),
      "apps/charts.yaml": fluxSource("HelmRepository", "charts", { url: CHARTS_URL }),
      "apps/values.yaml": configMap("values", { "values.yaml": "size: medium\ntier: trial" }),
      "apps/store.yaml": helmRelease("store", {
        ...{ ...published("2.0.0"), values: { tier: "${TIER}" }, valuesFrom: [{ kind: "ConfigMap", name: "values" }] },
      }),
    },
    { elsewhere: { [`${CHARTS_URL}/shop@2.0.0`]: chart(".", SIZES, {}, "2.0.0") } },
  );
  const got = await load();
  expect(got.apps.from).toBeUndefined();
  expect(got.site).toMatchObject({
    data: { tier: "paid", zone: "eu", shell: "${HOME} $HOME" },
    file: "apps/site.yaml",
  });
  expect(got.site.from).toMatchObject({ kind: "Kustomization", namespace: "shop", name: "apps" });
  expect(got["store-settings"]).toMatchObject({
    ...{ data: { size: "medium", tier: "paid", version: "2.0.0" }, metadata: { namespace: "shop" } },
    ...{ from: { kind: "HelmRelease", name: "store" }, file: "shop/templates/settings.yaml" },
  });
  expect((await load()).key).toBe(got.key);
  expect((await load({ "apps/more.yaml": configMap("more") })).key).not.toBe(got.key);
});

test("with no kustomization, takes YAML at any depth, less what Flux ignores", async () => {
  const got = await flux({
    "cluster/apps.yaml": kustomization("apps"),
    ".sourceignore": "*.draft.yaml\n!keep.draft.yaml\n",
    "apps/.hidden/a.yml": configMap("hidden"),
    "apps/b.json": configMap("json"),
    "apps/.github/ci.yaml": "on: push",
    "apps/.sops.yaml": "creation_rules: []",
    "apps/x.draft.yaml": configMap("draft"),
    "apps/keep.draft.yaml": configMap("kept"),
    "apps/own/kustomization.yaml": { resources: ["a.yaml"] },
    "apps/own/a.yaml": configMap("listed"),
    "apps/own/b.yaml": configMap("unlisted"),
  }).load();
  expect(got.names).toEqual(["apps", "hidden", "kept", "listed"]);
});

test("later variables win, the folder's ConfigMap before the cluster's, and inline ones over all", async () => {
  const references = ["one", "two", "absent"].map((name) => ({ kind: "ConfigMap", name, optional: true }));
  const { load } = flux(
    {
      "cluster/apps.yaml": kustomization("apps", {
        postBuild: { substituteFrom: references, substitute: { C: "inline" } },
      }),
      "cluster/vars.yaml": kustomization("vars"),
      "vars/two.yaml": configMap("two", { B: "t\nwo", C: "two" }),
      "apps/a.yaml": configMap("a", { all: "${A} ${B} ${C} [${D}]" }),
    },
    { live: [configMap("one", { A: "one", B: "one" }), configMap("two", { B: "outdated" })] },
  );
  expect((await load()).a.data.all).toBe("one two inline []");
});

test("nothing is substituted with no variables, or in an object that opts out", async () => {
  const exempt = configMap("exempt", { v: "${V:=d}" });
  exempt.metadata.labels = { "kustomize.toolkit.fluxcd.io/substitute": "disabled" };
  const { load } = flux({
    "cluster/apps.yaml": kustomization("apps"),
    "apps/a.yaml": configMap("a", exempt.data),
    "apps/b.yaml": exempt,
  });
  expect((await load()).a.data.v).toBe("${V:=d}");
  const always = await load({
    "cluster/apps.yaml": kustomization("apps", { postBuild: { substituteStrategy: "Always" } }),
  });
  expect([always.a.data.v, always.exempt.data.v]).toEqual(["d", "${V:=d}"]);
});

test("an unset variable is refused where the controller is 1.9 or later", async () => {
  const containers = [{ name: "manager", image: "kustomize-controller:v1.9.4" }];
  const got = await flux({
    "cluster/apps.yaml": kustomization("apps", { postBuild: { substitute: { A: "a" } } }),
    "cluster/flux.yaml": {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "kustomize-controller", namespace: "flux-system" },
      spec: { template: { spec: { containers } } },
    },
    "apps/a.yaml": configMap("a", { v: "${TYPO}" }),
    "apps/b.yaml": configMap("b", { v: "${OTHER:=d}" }),
  }).load();
  expect([got.a.unknown, got.b.unknown]).toEqual([expect.stringContaining("TYPO"), undefined]);
});

test.each([
  ["the cluster", {}, true],
  ["the repository", { "cluster/secret.yaml": secret("vars", { TOKEN: "hunter2-canary", PIN: "4711" }) }, false],
])("a variable from a Secret in %s stays masked, through a chart too", async (_, files, isLive) => {
  const got = await flux(
    {
      ...files,
      ...chart("chart", {
        plain: ".Values.plain",
        coded: ".Values.token | b64enc",
        pin: ".Values.pin",
        drawn: "randAlpha 12",
      }),
      "cluster/apps.yaml": kustomization("apps", from({ kind: "Secret", name: "vars" })),
      "apps/a.yaml": configMap("a", { url: "https://x:${TOKEN}@host", part: "${TOKEN:0:4}", open: "visible" }),
      "apps/named.yaml": configMap("tls-${TOKEN}"),
      "apps/store.yaml": helmRelease("store", { values: { token: "${TOKEN}", pin: "${PIN}", plain: "visible" } }),
    },
    { live: isLive ? [secret("vars", { TOKEN: "hunter2-canary", PIN: "4711" })] : [] },
  ).load();
  expect(got.a.data).toMatchObject({ url: "https://x:hunter2-canary@host", part: "hunt" });
  expect(got["store-settings"].secret).toEqual([
    ["data", "coded"],
    ["data", "pin"],
  ]);
  expect(shown(got)).not.toMatch(new RegExp(`hunt|4711|${btoa("hunter2-canary")}`));
  expect(got.apps.unrendered).toContain("apps/named.yaml");
});

test("values from a Secret stay masked, also in a complaint", async () => {
  const valuesFrom = [
    { kind: "Secret", name: "values" },
    { kind: "Secret", name: "values", valuesKey: "tier", targetPath: "tier" },
  ];
  const { load } = flux(
    { ...chart("chart", SIZES), "cluster/store.yaml": helmRelease("store", { valuesFrom }) },
    { live: [secret("values", { "values.yaml": "size: canary-size", tier: "canary-tier" })] },
  );
  const got = await load();
  expect(got["store-settings"].data).toMatchObject({ size: "canary-size", tier: "canary-tier" });
  expect(shown(got)).not.toContain("canary");
  const failed = await load({ "chart/templates/fail.yaml": "{{ fail .Values.size }}" });
  expect(failed.store.unrendered).toContain("helm failed");
  expect(shown(failed)).not.toContain("canary");
});

test("an address from a Secret is not called", async () => {
  const got = await flux(
    {
      "cluster/apps.yaml": kustomization("apps", from({ kind: "Secret", name: "vars" })),
      "apps/charts.yaml": fluxSource("HelmRepository", "charts", { url: `${CHARTS_URL}/\${TOKEN}` }),
      "apps/store.yaml": helmRelease("store", published("1.0.0")),
    },
    { live: [secret("vars", { TOKEN: "canary" })] },
  ).load();
  expect(got.store.unrendered).toContain("comes from a Secret");
});

const SEALED = { ...secret("vars", {}), data: { TOKEN: "ENC[AES256_GCM,data:YWJj,iv:x,tag:y,type:str]" }, sops: {} };

test.each([
  ["may not be read", {}, { live: ["/api/v1/namespaces/shop/secrets/vars"] }],
  ["SOPS encrypted", { "cluster/vars.yaml": SEALED }, {}],
])("a variable that %s marks only the objects that use it", async (reason, files, surroundings) => {
  const got = await flux(
    {
      ...files,
      "cluster/apps.yaml": kustomization("apps", {
        postBuild: { ...from({ kind: "Secret", name: "vars" }).postBuild, substitute: { A: "a" } },
      }),
      "apps/a.yaml": configMap("a", { v: "${TOKEN:=guess}" }),
      "apps/b.yaml": configMap("b", { v: "${A}" }),
    },
    surroundings,
  ).load();
  expect(got.a).toMatchObject({ unknown: expect.stringContaining(reason), data: { v: "${TOKEN:=guess}" } });
  expect([got.b.unknown, got.b.data.v]).toEqual([undefined, "a"]);
  expect(got.apps.unrendered).toContain(reason);
});

test("what cannot be rendered hides nothing else, and keeps what it gave before", async () => {
  const { load } = flux({
    ...chart("chart", SIZES),
    "cluster/apps.yaml": kustomization("apps"),
    "cluster/other.yaml": kustomization("other"),
    "apps/store.yaml": helmRelease("store"),
    "other/a.yaml": configMap("a"),
  });
  const { names } = await load();
  for (const broken of [await load({ "apps/notes.yaml": "not: kubernetes" }), await load()]) {
    expect(broken.names).toEqual(names);
    expect(broken.apps.unrendered).toContain("kustomize failed");
    expect([broken.store.unknown, broken["store-settings"].unknown, broken.a.unknown].map(Boolean)).toEqual([
      true,
      true,
      false,
    ]);
  }
  expect((await load({ "apps/notes.yaml": null }))["store-settings"].unknown).toBeUndefined();
  expect((await load({ "cluster/apps.yaml": null })).names).toEqual(["a", "other"]);
});

test("each release whose address is not allowed is told all the lines to add", async () => {
  const files = ["one", "two"].flatMap((name) => [
    [`cluster/${name}.yaml`, helmRelease(name, published("1.0.0", `${name}-charts`))],
    [
      `cluster/${name}-charts.yaml`,
      fluxSource("HelmRepository", `${name}-charts`, { url: `http://127.0.0.1:1/${name}` }),
    ],
  ]);
  const got = await flux(Object.fromEntries(files)).load();
  for (const { unrendered } of [got.one, got.two]) expect(unrendered).toMatch(/remotes:\n.*one.*\n.*two/);
});

test("a Kustomization that deploys its own folder takes its objects over, and circles end", async () => {
  const got = await flux({
    "cluster/self.yaml": kustomization("cluster", { postBuild: { substitute: { WHERE: "apps" } } }),
    "cluster/apps.yaml": kustomization("apps", { path: "./${WHERE}" }),
    "apps/back.yaml": kustomization("back", { path: "./apps" }),
    "apps/a.yaml": configMap("a"),
  }).load();
  expect(got.names).toEqual(["a", "apps", "back", "cluster"]);
  expect(got.apps).toMatchObject({ spec: { path: "./apps" }, from: { name: "cluster" } });
  expect(got.manifests.filter(({ object }) => /unknown|unrendered/.test(JSON.stringify(object)))).toEqual([]);
});

test("a chain without end stops at a limit", async () => {
  const next = (suffix) =>
    kustomization(`k${suffix}`, { path: "./next", postBuild: { substitute: { N: `${suffix}x` } } });
  const got = await flux({ "cluster/k.yaml": next(""), "next/k.yaml": next("${N}") }).load();
  expect(got[`k${"x".repeat(10)}`].unrendered).toContain("limit of 10");
});

test("an object that two Kustomizations give is one, and unknown if they differ", async () => {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shared" } };
  const got = await flux({
    ...{ "cluster/one.yaml": kustomization("one"), "cluster/two.yaml": kustomization("two") },
    ...{ "one/n.yaml": namespace, "two/n.yaml": namespace },
    ...{ "one/a.yaml": configMap("a", { v: "1" }), "two/a.yaml": configMap("a", { v: "2" }) },
  }).load();
  expect([got.manifests.length, got.shared.unknown]).toEqual([4, undefined]);
  expect(got.a.unknown).toContain("Kustomization shop/two");
});

test("reads this repository, another, a tag of this one, an artifact and an include", async () => {
  const using = (name, kind = "GitRepository") =>
    kustomization(`use-${name}`, { path: "./", sourceRef: { kind, name } });
  const elsewhere = {
    "https://git.example.test/team@main": { "a.yaml": configMap("theirs") },
    [`${OWN_URL}@refs/tags/v1`]: { "a.yaml": configMap("tagged") },
    "oci://registry.example.test/app": { "a.yaml": configMap("packed") },
  };
  const include = [{ repository: { name: "team" }, toPath: "apps/team" }];
  const got = await flux(
    {
      "cluster/all.yaml": {
        apiVersion: "v1",
        kind: "List",
        items: [
          fluxSource("GitRepository", "fleet", { url: OWN_URL, ref: { branch: "main" }, include }),
          fluxSource("GitRepository", "team", { url: "https://git.example.test/team" }),
          fluxSource("GitRepository", "pinned", { url: OWN_URL, ref: { tag: "v1" } }),
          fluxSource("OCIRepository", "image", { url: "oci://registry.example.test/app" }),
          ...[kustomization("apps"), using("pinned"), using("image", "OCIRepository")],
          kustomization("far", { kubeConfig: { secretRef: { name: "far" } } }),
        ],
      },
      "apps/a.yaml": configMap("ours"),
    },
    { elsewhere },
  ).load();
  expect(["ours", "theirs", "tagged", "packed"].map((name) => got[name]?.from.name)).toEqual([
    "apps",
    "apps",
    "use-pinned",
    "use-image",
  ]);
  expect(got.theirs.file).toBe("git.example.test/team/a.yaml");
  expect(got.far.unrendered).toContain("another cluster");
});

test("an ArtifactGenerator's artifacts are put together from the repository", async () => {
  const copy = [
    { from: "@repo/apps/base/**", to: "@artifact/base/" },
    { from: "@repo/apps/prod", to: "@artifact/", exclude: ["*.md"] },
  ];
  const got = await flux({
    "cluster/artifacts.yaml": {
      apiVersion: "source.extensions.fluxcd.io/v1beta1",
      kind: "ArtifactGenerator",
      metadata: { name: "all", namespace: "shop" },
      spec: { sources: [{ alias: "repo", kind: "GitRepository", name: "fleet" }], artifacts: [{ name: "apps", copy }] },
    },
    "cluster/apps.yaml": kustomization("apps", {
      path: "./prod",
      sourceRef: { kind: "ExternalArtifact", name: "apps" },
    }),
    "apps/base/a.yaml": configMap("a"),
    "apps/prod/kustomization.yaml": { resources: ["../base/a.yaml"] },
  }).load();
  expect(got.a.file).toBe("apps/base/a.yaml");
});

test("a release has Flux's name, namespace, chart version, post-renderers and metadata", async () => {
  const patches = [
    { target: { kind: "ConfigMap" }, patch: '[{"op": "add", "path": "/data/patched", "value": "yes"}]' },
  ];
  const spec = {
    chart: undefined,
    chartRef: { kind: "OCIRepository", name: "chart" },
    targetNamespace: "web",
    commonMetadata: { labels: { team: "a" } },
    postRenderers: [{ kustomize: { patches } }],
  };
  const got = await flux(
    {
      "cluster/chart.yaml": fluxSource("OCIRepository", "chart", { url: "oci://registry.example.test/shop" }),
      "cluster/store.yaml": helmRelease("store", spec),
    },
    {
      elsewhere: {
        "oci://registry.example.test/shop": chart(".", { version: ".Chart.Version", drawn: "randAlpha 9" }),
      },
    },
  ).load();
  expect(got["web-store-settings"]).toMatchObject({
    ...{ metadata: { namespace: "web", labels: { team: "a" } }, drawn: [{ at: ["data", "drawn"] }] },
    data: { version: `1.0.0+${"d".repeat(12)}`, patched: "yes" },
  });
  expect(
    releaseNameOf(helmRelease("with-a-nice-object-name", { targetNamespace: "a-very-lengthy-target-namespace" })),
  ).toBe("a-very-lengthy-target-namespace-with-a-n-97af5d7f41f3");
});

test("valuesFiles replace the chart's own, and values win over a targetPath", async () => {
  const spec = helmRelease("store", {
    values: { tier: "inline" },
    valuesFrom: ["tier", "list[1].a\\.b"].map((targetPath) => ({
      kind: "ConfigMap",
      name: "v",
      valuesKey: "k",
      targetPath,
    })),
  });
  spec.spec.chart.spec.valuesFiles = ["./prod.yaml"];
  const got = await flux({
    ...chart("chart", { all: ".Values | toJson" }, { dropped: true }),
    ...{ "prod.yaml": "size: large", "cluster/v.yaml": configMap("v", { k: "7" }), "cluster/store.yaml": spec },
  }).load();
  expect(JSON.parse(got["store-settings"].data.all)).toEqual({
    size: "large",
    tier: "inline",
    list: [null, { "a.b": 7 }],
  });
});

test("the rendering holds until a ConfigMap that it read changes", async () => {
  const vars = configMap("vars", { A: "1" });
  const { stillHolds } = await flux(
    {
      "cluster/apps.yaml": kustomization("apps", from({ kind: "ConfigMap", name: "vars" })),
      "apps/a.yaml": configMap("a"),
    },
    { live: [vars] },
  ).load();
  expect(await stillHolds()).toBe(true);
  vars.data.A = "2";
  expect(await stillHolds()).toBe(false);
});

test.each([true, false])("a folder's paths start at the top of its checkout (with .git: %s)", async (hasGit) => {
  const { root } = flux({ "clusters/prod/apps.yaml": kustomization("apps"), "apps/a.yaml": configMap("a") });
  if (hasGit) initRepository(root);
  const names = async (options) =>
    (await renderFolder(join(root, "clusters/prod"), options)).map(({ object }) => object.metadata.name);
  expect(await names({ renderer: "flux" })).toEqual(["apps", "a"]);
  expect(await names({})).toEqual(["apps"]);
  const suggested = await Promise.all(
    ["clusters/prod", "apps"].map((folder) => suggestRenderer(new Inputs(root), folder)),
  );
  expect(suggested).toEqual(["flux", "plain"]);
});

test("only what changed is rendered again", async () => {
  const valuesFrom = [{ kind: "Secret", name: "values" }];
  const { load, renderings } = flux(
    {
      ...chart("chart", SIZES),
      "cluster/one.yaml": helmRelease("one"),
      "cluster/two.yaml": helmRelease("two", { valuesFrom }),
    },
    { live: [secret("values", { "values.yaml": "size: hidden" })] },
  );
  await load();
  expect(renderings).toHaveLength(3);
  const got = await load({ "cluster/one.yaml": helmRelease("one", { values: { size: "large" } }) });
  expect(renderings).toHaveLength(4);
  expect([got["one-settings"].data.size, got["two-settings"].secret]).toEqual(["large", [["data", "size"]]]);
});
