import { beforeAll, expect, test } from "vitest";
import {
  application,
  applicationSet,
  applicationSpec,
  chart,
  CHARTS_URL,
  configMap,
  gitopsScene,
  OWN_URL,
} from "../../../../../e2e/support/gitops";
import { pathWithRenderers } from "../../../../../e2e/support/programs";
import { Inputs } from "../../inputs";
import { suggestRenderer } from "../suggest";

beforeAll(async () => void (process.env.PATH = await pathWithRenderers()), 300_000);

const argo = (files, surroundings) => gitopsScene("argocd", files, surroundings);
const bare = (name, data) => ({ ...configMap(name, data), metadata: { name } });
const ALL = chart("chart", { all: ".Values | toJson" }, { a: "chart" });
const valuesOf = (object) => JSON.parse(object.data.all);
const WEB = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: { spec: { containers: [{ name: "web", image: "web:1" }] } },
  },
};

test("follows an app of apps, and a chart whose values another source holds", async () => {
  const helm = { valueFiles: ["$values/values/prod.yaml"], parameters: [{ name: "tier", value: "paid" }] };
  const { root, load } = argo(
    {
      "cluster/root.yaml": application("root", { path: "apps" }),
      "apps/store.yaml": application("store", [
        { repoURL: CHARTS_URL, chart: "shop", targetRevision: "1.1.0", helm },
        { repoURL: OWN_URL, ref: "values" },
      ]),
      "values/prod.yaml": "size: large",
    },
    { elsewhere: { [`${CHARTS_URL}/shop@1.1.0`]: chart(".", { size: ".Values.size", tier: ".Values.tier" }) } },
  );
  const got = await load();
  expect(got.names).toEqual(["root", "store", "store-settings"]);
  expect(got["store-settings"]).toMatchObject({
    data: { size: "large", tier: "paid" },
    metadata: { namespace: "shop" },
    from: { kind: "Application", name: "store" },
  });
  expect(await suggestRenderer(new Inputs(root), "cluster")).toBe("argocd");
});

test("values go from files, through valuesObject or else values, to parameters and then files", async () => {
  const helm = {
    releaseName: "named",
    valueFiles: ["env/*.yaml", "absent.yaml", "/$ARGOCD_APP_NAME.yaml"],
    ignoreMissingValueFiles: true,
    values: "unused: true",
    valuesObject: { c: "object", d: "object" },
    parameters: [
      { name: "d", value: "x,$ARGOCD_APP_NAMESPACE-${ARGOCD_APP_REVISION_SHORT}" },
      { name: "e", value: "1", forceString: true },
      { name: "f", value: "1" },
      { name: "g", value: "set" },
    ],
    fileParameters: [{ name: "g", path: "text" }],
  };
  const got = await argo({
    ...{
      ...ALL,
      "chart/env/1.yaml": "a: one\nb: one",
      "chart/env/2.yaml": "b: two\nc: two",
      "chart/text": "a,b\n",
      "store.yaml": "h: top",
    },
    "cluster/store.yaml": application("store", { path: "chart", helm }),
  }).load();
  expect(valuesOf(got["named-settings"])).toEqual({
    a: "one",
    b: "two",
    c: "object",
    d: "x,shop-0123456",
    e: "1",
    f: 1,
    g: "a,b\n",
    h: "top",
  });
});

test("a chart looks nothing up, and is told the versions that its source states", async () => {
  const data = {
    found: 'lookup "v1" "ConfigMap" "shop" "live" | len',
    version: ".Capabilities.KubeVersion.Minor",
    has: '.Capabilities.APIVersions.Has "example.test/v1/Widget"',
    namespace: ".Release.Namespace",
  };
  const helm = { kubeVersion: "1.30.2", apiVersions: ["example.test/v1/Widget"], namespace: "other", skipCrds: true };
  const got = await argo(
    {
      ...chart("chart", data),
      "chart/crds/a.yaml": bare("definition"),
      "cluster/store.yaml": application("store", { path: "chart", helm }),
    },
    { live: [configMap("live")] },
  ).load();
  expect(got.names).toEqual(["store", "store-settings"]);
  expect(got["store-settings"].data).toEqual({ found: "0", version: "30", has: "true", namespace: "other" });
});

test("kustomize settings replace those of the kustomization", async () => {
  const kustomize = {
    namePrefix: "new-",
    images: ["web=registry.test:5000/web:2"],
    replicas: [{ name: "web", count: "3" }],
    commonLabels: { team: "a" },
    commonAnnotations: { note: "$ARGOCD_APP_NAME" },
  };
  const { load } = argo({
    "web/kustomization.yaml": {
      resources: ["web.yaml"],
      namePrefix: "old-",
      namespace: "own",
      images: [{ name: "web", newTag: "9" }],
    },
    ...{ "web/web.yaml": WEB, "cluster/app.yaml": application("app", { path: "web", kustomize }) },
  });
  const { metadata, spec } = (await load())["new-web"];
  expect(metadata).toMatchObject({ namespace: "own", annotations: { note: "$ARGOCD_APP_NAME" } });
  expect(spec).toMatchObject({
    replicas: 3,
    selector: { matchLabels: { team: "a" } },
    template: { spec: { containers: [{ image: "registry.test:5000/web:2" }] } },
  });
  const spared = await load({
    "cluster/app.yaml": application("app", { path: "web", kustomize: { ...kustomize, labelWithoutSelector: true } }),
  });
  expect([spared["new-web"].metadata.labels, spared["new-web"].spec.selector.matchLabels]).toEqual([
    { team: "a" },
    { app: "web" },
  ]);
});

test(".argocd-source files are merged over the source, the application's own last", async () => {
  const got = await argo({
    ...ALL,
    "chart/.argocd-source.yaml": {
      path: "elsewhere",
      helm: { valuesObject: { b: "all", c: "all" }, parameters: [{ name: "x", value: "all" }] },
    },
    "chart/.argocd-source-store.yaml": {
      helm: { valuesObject: { c: "own" }, parameters: [{ name: "y", value: "own" }] },
    },
    "cluster/store.yaml": application("store", { path: "chart", helm: { valuesObject: { a: "app" } } }),
  }).load();
  expect(valuesOf(got["store-settings"])).toEqual({ a: "app", b: "all", c: "own", y: "own" });
});

test("they also count for a chart or kustomization that is a source of its own", async () => {
  const helm = await gitopsScene(undefined, {
    ...chart("cluster", { all: ".Values | toJson" }),
    "cluster/.argocd-source-shop.yaml": { helm: { parameters: [{ name: "tag", value: "2", forcestring: true }] } },
  }).load({}, { name: "shop", helm: { values: { tag: "1", own: true } } });
  expect(valuesOf(helm["shop-settings"])).toEqual({ tag: "2", own: true });
  const built = await gitopsScene(undefined, {
    ...{ "cluster/kustomization.yaml": { resources: ["web.yaml"] }, "cluster/web.yaml": WEB },
    "cluster/.argocd-source.yaml": { kustomize: { images: ["web:2"] } },
  }).load();
  expect(built.web.spec.template.spec.containers[0].image).toBe("web:2");
});

test.each([
  [{}, ["a", "b"]],
  [{ recurse: true }, ["a", "b", "c", "d"]],
  [{ recurse: true, include: "*.yaml" }, ["a", "c", "d"]],
  [{ recurse: true, include: "{a.yaml,sub/*}", exclude: "sub/deep/*" }, ["a", "c"]],
])("a directory with %j", async (directory, names) => {
  const got = await argo({
    ...{
      "plain/a.yaml": bare("a"),
      "plain/b.json": bare("b"),
      "plain/sub/c.yaml": bare("c"),
      "plain/sub/deep/d.yaml": bare("d"),
    },
    ...{
      "plain/values.yaml": "size: 1",
      "plain/skipped.yaml": `# +argocd:skip-file-rendering\n${JSON.stringify(bare("skipped"))}`,
    },
    "cluster/z.yaml": application("z", { path: "plain", directory }),
  }).load();
  expect([got.names, got.z.unrendered]).toEqual([[...names, "z"], undefined]);
});

test("of an object that two sources give, the last counts", async () => {
  const got = await argo({
    ...{ "one/a.yaml": bare("a", { v: "1" }), "two/a.yaml": configMap("a", { v: "2" }) },
    "cluster/app.yaml": application(
      "app",
      ["one", "two"].map((path) => ({ repoURL: OWN_URL, path })),
    ),
  }).load();
  expect([got.a.data.v, got.a.unknown]).toEqual(["2", undefined]);
});

test("a plugin, Jsonnet, another cluster and another generator are each reported, and hide nothing", async () => {
  const far = application("far", { path: "plain" });
  far.spec.destination = { name: "edge" };
  const template = { metadata: { name: "{{name}}" }, spec: applicationSpec({ path: "plain" }) };
  const got = await argo({
    ...{ "plain/a.yaml": bare("a"), "code/a.jsonnet": "{}", "cluster/far.yaml": far },
    "cluster/plugin.yaml": application("plugin", { path: "plain", plugin: { name: "vault" } }),
    "cluster/code.yaml": application("code", { path: "code" }),
    "cluster/set.yaml": applicationSet("set", {
      template,
      generators: [{ clusters: {} }, { list: { elements: [{ name: "listed" }] } }],
    }),
  }).load();
  const reasons = { plugin: "plugin", code: "Jsonnet", far: "edge", set: "clusters generator" };
  for (const [name, reason] of Object.entries(reasons)) expect(got[name].unrendered).toContain(reason);
  expect([got.listed.from.kind, got.a.from.name]).toEqual(["ApplicationSet", "listed"]);
});

const TEAMS = {
  "teams/Red_1/a.yaml": bare("red"),
  "teams/Red_1/config.json": { team: { size: 2 } },
  "teams/blue/a.yaml": bare("blue"),
  "teams/old/a.yaml": bare("old"),
  "teams/.hidden/a.yaml": bare("hidden"),
};
const git = (more) => ({ git: { repoURL: OWN_URL, revision: "HEAD", ...more } });
const FOLDERS = git({ directories: [{ path: "teams/*" }, { path: "teams/old", exclude: true }] });

test.each([
  [false, FOLDERS, "app-{{ path.basenameNormalized }}", "{{path}}", ["app-blue", "app-red-1", "blue", "red"]],
  [
    true,
    FOLDERS,
    "app-{{ index .path.segments 1 | normalize }}",
    "{{ .path.path }}",
    ["app-blue", "app-red-1", "blue", "red"],
  ],
  [
    false,
    git({ files: [{ path: "teams/**/config.json" }], values: { n: "n{{team.size}}" } }),
    "app-{{values.n}}",
    "{{path[0]}}/{{path[1]}}",
    ["app-n2", "red"],
  ],
  [
    true,
    git({ files: [{ path: "*.json" }], pathParamPrefix: "p" }),
    "app-{{ .team.size }}",
    "{{ .p.path.path }}",
    ["app-2", "red"],
  ],
  [
    true,
    { list: { elements: [{ n: "blue" }, { n: "old" }] }, selector: { matchLabels: { n: "blue" } } },
    'app-{{ .x | default "d" }}',
    "teams/{{ .n }}",
    ["app-d", "blue"],
  ],
])("an ApplicationSet (goTemplate: %s) with %j", async (goTemplate, generator, name, path, names) => {
  const template = { metadata: { name }, spec: applicationSpec({ path }) };
  const got = await argo({
    ...TEAMS,
    "cluster/set.yaml": applicationSet("set", { goTemplate, template, generators: [generator] }),
  }).load();
  expect([got.names, got.set.unrendered]).toEqual([[...names, "set"], undefined]);
  expect(got[names[0]].metadata).toMatchObject({
    namespace: "argocd",
    finalizers: ["resources-finalizer.argocd.argoproj.io"],
  });
});

test("a templatePatch applies, and a parameter that is missing is not guessed", async () => {
  const spec = {
    goTemplate: true,
    goTemplateOptions: ["missingkey=error"],
    generators: [{ list: { elements: [{ name: "app", deep: true }] } }],
    template: { metadata: { name: "{{ .name }}" }, spec: applicationSpec({ path: "teams/blue" }) },
    templatePatch: "{{ if .deep }}spec: {source: {path: teams/old}}{{ end }}",
  };
  const { load } = argo({ ...TEAMS, "cluster/set.yaml": applicationSet("set", spec) });
  expect((await load()).names).toEqual(["app", "old", "set"]);
  spec.template.metadata.name = "{{ .typo }}";
  expect((await load({ "cluster/set.yaml": applicationSet("set", spec) })).set.unrendered).toContain(".typo");
});

test("values and charts that lie beside the Applications are not taken for manifests", async () => {
  const app = application("store", { path: "cluster/store/chart", helm: { valueFiles: ["../values.yaml"] } });
  app.spec.destination = { name: "prod", namespace: "shop" };
  const got = await argo({
    ...chart("cluster/store/chart", { size: ".Values.size" }),
    ...{ "cluster/store/values.yaml": "size: large", "cluster/store/application.yaml": app },
  }).load();
  expect([got.names, got["store-settings"].data]).toEqual([["store", "store-settings"], { size: "large" }]);
});
