import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { configMap, gitopsScene, kustomization } from "../support/gitops";
import { fluxFolder, pathWithRenderers } from "../support/programs";
import { parseManifests } from "../../lib/manifest/parse";
import { withoutProvenance } from "../../lib/manifest/provenance";

let flux;
beforeAll(async () => {
  process.env.PATH = await pathWithRenderers();
  flux = join(await fluxFolder(), "flux");
}, 300_000);

/** The objects of the Kustomization `apps`, from Driftgate and from `flux build`, less Flux's own labels. */
async function both(spec, files) {
  const { root, load } = gitopsScene("flux", { "cluster/apps.yaml": kustomization("apps", spec), ...files });
  const ours = (await load()).manifests.slice(1).map(({ object }) => withoutProvenance(object));
  const args = [
    "build",
    "kustomization",
    "apps",
    "-n",
    "shop",
    "--path=apps",
    "--kustomization-file=cluster/apps.yaml",
    "--dry-run",
  ];
  const printed = execFileSync(flux, args, { cwd: root, env: { HOME: root }, encoding: "utf8" });
  const theirs = parseManifests(printed).map(({ object }) => {
    const { labels, ...metadata } = object.metadata;
    const own = Object.entries(labels).filter(([key]) => !key.startsWith("kustomize.toolkit.fluxcd.io/"));
    return { ...object, metadata: { ...metadata, ...(own.length > 0 && { labels: Object.fromEntries(own) }) } };
  });
  const sorted = (objects) => objects.sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
  return [sorted(ours), sorted(theirs)];
}

const substitute = {
  V: "banana.Split",
  N: "8080",
  Y: "yes",
  E: "",
  L: "[a, b]",
  H: "a #b",
  P: "a/b/c",
  B: "a\\tb",
  O: "0644",
};
const TEXTS = [
  ...[
    "${V}",
    "${U}",
    "x${U}y",
    "${U:=d}",
    "${U:-d}",
    "${U=d}",
    "${E:=d}",
    "${V:=d}",
    "${V:+d}",
    "${U:?d}",
    "${U:=}",
    "${U:=${N}-x}",
  ],
  ...["${V:1}", "${V:1:2}", "${V: -2}", "${V:20}", "${V:x}", "${#V}", "${V^}", "${V^^}", "${V,}", "${V,,}"],
  ...["${V/a/o}", "${V//a/o}", "${V/a/}", "${V/#ba/X}", "${V/%it/X}", "${P//\\//-}", "${V/./$$}"],
  ...["${V#*a}", "${V##*a}", "${V%a*}", "${V%%a*}", "${P##*/}", "${V#[a-c]}"],
  ...["$V", "$${V}", "$$V", "$$$${V}", "$$${V}", "a$", "$(V)", "${U:=$$x}"],
  ...[
    "${N}",
    "-${N}",
    "${N}.5",
    "${Y}",
    "${E}",
    "${L}",
    "${H}",
    "${O}",
    '"${N}"',
    "'${N}'",
    " ${N}",
    "a: ${H}",
    "*${H}",
    "--x=${H}",
  ],
  ...[
    "${N}\n",
    "a\n${H}\nb",
    "a \n${B}",
    "\t${B}",
    "${B}",
    "é${N}",
    "🙂${B}",
    `${"long words ".repeat(12)}\${U:=a b c d}`,
  ],
];

test("substitutes variables as Flux does", async () => {
  const spec = {
    ...Object.fromEntries(TEXTS.map((text, index) => [`t${index}`, [text, { value: text }]])),
    "key-${N}": 1,
  };
  const widget = {
    apiVersion: "example.test/v1",
    kind: "Widget",
    metadata: { name: "w-${N}", namespace: "shop" },
    spec,
  };
  const [ours, theirs] = await both({ postBuild: { substitute } }, { "apps/a.yaml": widget });
  expect(ours).toEqual(theirs);
});

const web = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: { template: { spec: { containers: ["web", "side", "log"].map((name) => ({ name, image: `${name}:1` })) } } },
};
const patch = (path, value) => ({
  target: { kind: "Deployment" },
  patch: JSON.stringify([{ op: "add", path, value }]),
});
const SETTINGS = {
  ...{ targetNamespace: "prod", namePrefix: "new-", components: ["../extra"], patches: [patch("/spec/replicas", 3)] },
  images: [
    { name: "web", newTag: "3" },
    { name: "log", newName: "other" },
  ],
  commonMetadata: { labels: { team: "a" }, annotations: { note: "b" } },
};
const FILES = {
  "apps/web.yaml": web,
  "extra/kustomization.yaml": {
    apiVersion: "kustomize.config.k8s.io/v1alpha1",
    kind: "Component",
    resources: ["a.yaml"],
  },
  "extra/a.yaml": configMap("extra", { a: "1" }),
};

test("merges a Kustomization's settings into the folder's as Flux does", async () => {
  const own = {
    ...{
      resources: ["web.yaml"],
      namespace: "own",
      namePrefix: "old-",
      nameSuffix: "-kept",
      patches: [patch("/spec/replicas", 2), patch("/spec/paused", true)],
    },
    images: [
      { name: "web", newName: "mirror/web", newTag: "2" },
      { name: "side", newTag: "2" },
    ],
  };
  const [ours, theirs] = await both(SETTINGS, { ...FILES, "apps/kustomization.yaml": own });
  expect(ours).toEqual(theirs);
});

test("makes a kustomization for a folder that has none as Flux does", async () => {
  const [ours, theirs] = await both(SETTINGS, {
    ...{
      ...FILES,
      "apps/.hidden/a.yml": configMap("hidden"),
      "apps/b.json": configMap("json"),
      "apps/empty.yaml": "# Nothing yet\n",
    },
    ...{
      "apps/own/kustomization.yaml": { resources: ["a.yaml"] },
      "apps/own/a.yaml": configMap("listed"),
      "apps/own/b.yaml": configMap("unlisted"),
    },
  });
  expect(ours).toEqual(theirs);
});
