import { join } from "node:path";
import { provenanceOf } from "../../lib/manifest/provenance";
import { Inputs } from "../../lib/sources/render/inputs";
import { RenderMemory } from "../../lib/sources/render/memory";
import { NO_REMOTES, RemoteError } from "../../lib/sources/render/remotes";
import { prepareRendering } from "../../lib/sources/render/render";
import { playedCluster } from "./played-cluster";
import { writeFiles } from "./repository";
import { folderForTest } from "./test-folder";

export const OWN_URL = "https://git.example.test/fleet";
export const CHARTS_URL = "https://charts.example.test";

const object = (apiVersion, kind, name, namespace, rest) => ({
  apiVersion,
  kind,
  metadata: { name, namespace },
  ...rest,
});
export const configMap = (name, data = {}, namespace = "shop") => object("v1", "ConfigMap", name, namespace, { data });
export const secret = (name, values, namespace = "shop") =>
  object("v1", "Secret", name, namespace, {
    data: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, btoa(value)])),
  });
export const fluxSource = (kind, name, spec, namespace = "shop") =>
  object("source.toolkit.fluxcd.io/v1", kind, name, namespace, { spec });
export const kustomization = (name, spec = {}, namespace = "shop") =>
  object("kustomize.toolkit.fluxcd.io/v1", "Kustomization", name, namespace, {
    spec: {
      interval: "5m",
      prune: true,
      path: `./${name}`,
      sourceRef: { kind: "GitRepository", name: "fleet" },
      ...spec,
    },
  });
/** Its chart is the repository's folder `chart`, unless `spec` says otherwise. */
export const helmRelease = (name, spec = {}, namespace = "shop") =>
  object("helm.toolkit.fluxcd.io/v2", "HelmRelease", name, namespace, {
    spec: { chart: { spec: { chart: "./chart", sourceRef: { kind: "GitRepository", name: "fleet" } } }, ...spec },
  });
const DESTINATION = { server: "https://kubernetes.default.svc", namespace: "shop" };
export const applicationSpec = (source) => ({
  project: "default",
  destination: DESTINATION,
  ...(Array.isArray(source)
    ? { sources: source }
    : { source: { repoURL: OWN_URL, targetRevision: "HEAD", ...source } }),
});
export const application = (name, source) =>
  object("argoproj.io/v1alpha1", "Application", name, "argocd", { spec: applicationSpec(source) });
export const applicationSet = (name, spec) =>
  object("argoproj.io/v1alpha1", "ApplicationSet", name, "argocd", { spec });

/** A chart of one ConfigMap, named for its release, whose data are these templates. */
export function chart(folder, data, values = {}, version = "1.0.0") {
  const lines = Object.entries(data).map(([key, template]) => `  ${key}: {{ ${template} | toString | quote }}\n`);
  return {
    [join(folder, "Chart.yaml")]: { apiVersion: "v2", name: "shop", version },
    [join(folder, "values.yaml")]: values,
    [join(folder, "templates/settings.yaml")]:
      `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}-settings\ndata:\n${lines.join("")}`,
  };
}

/** A cluster that serves ConfigMaps, Secrets and Namespaces, and holds `live`. A string there is a path that it forbids. */
function clusterWith(live, held) {
  const played = playedCluster();
  const resources = ["ConfigMap", "Secret", "Namespace"].map((kind) => ({
    ...{ kind, name: `${kind.toLowerCase()}s`, namespaced: kind !== "Namespace", verbs: ["get", "list"] },
  }));
  const pathOf = ({ kind, metadata }) =>
    `/api/v1/namespaces/${metadata.namespace}/${kind.toLowerCase()}s/${metadata.name}`;
  async function get(path) {
    if (path === "/api/v1") return { kind: "success", body: { ...(await played.get(path)).body, resources } };
    if (live.includes(path)) return { kind: "failure", code: 403 };
    const body = live.find((each) => each.kind && pathOf(each) === path);
    return body ? { kind: "success", body } : played.get(path);
  }
  return { ...played, get, held: async () => held };
}

/**
 * A repository whose folder `cluster` is rendered, with what the last load gave as held. `elsewhere` has the files of
 * each other address: `CHARTS_URL/NAME@VERSION`, a repository's `URL@REF`, or an artifact's URL.
 */
export function gitopsScene(renderer, files, { live = [], elsewhere = {} } = {}) {
  const root = folderForTest();
  writeFiles(root, files);
  async function fetched(address, facts) {
    if (!address.includes(".example.test")) return NO_REMOTES.file(address.replace(/@.*/, ""));
    if (!elsewhere[address]) throw new RemoteError("unreachable", `${address} cannot be reached.`);
    const folder = folderForTest();
    writeFiles(folder, elsewhere[address]);
    return { open: async () => new Inputs(folder), ...facts };
  }
  const remotes = {
    ...NO_REMOTES,
    chart: ({ url, name, version }) => fetched(`${url}/${name}@${version}`, { version }),
    repository: ({ url, ref = "main" }) => fetched(`${url}@${ref}`, { ref, commit: "c".repeat(40) }),
    artifact: ({ url }) => fetched(url, { digest: `sha256:${"d".repeat(64)}` }),
    isOwn: (url) => url === OWN_URL,
  };

  const [memory, renderings] = [new RenderMemory().for("test"), []];
  const remember = (key, render) => memory(key, () => (renderings.push(key), render()));
  let held = [];
  async function load(changes = {}, options = {}) {
    writeFiles(root, changes);
    const checkout = { refs: ["HEAD", "main"], commit: "0123456789".repeat(4) };
    const cluster = { ...clusterWith(live, held), name: "prod", remember };
    const rendering = await prepareRendering(new Inputs(root), "cluster", {
      renderer,
      cluster,
      remotes,
      checkout,
      ...options,
    });
    const { manifests, stillHolds } = await rendering.render();
    held = manifests.map(({ object, origin: { file } }) => {
      const { apiVersion, kind, metadata } = object;
      return {
        ref: { apiVersion, kind, namespace: metadata.namespace ?? null, name: metadata.name },
        file,
        manifest: object,
      };
    });
    const byName = Object.fromEntries(
      manifests.map(({ object, origin: { file } }) => [
        object.metadata.name,
        { ...object, file, ...provenanceOf(object) },
      ]),
    );
    return { ...byName, names: Object.keys(byName).sort(), manifests, key: rendering.key, stillHolds };
  }
  return { root, load, renderings };
}

/** Enough of Flux's CRDs for its objects to be stored. */
export const FLUX_CRDS = [
  ["kustomize", "Kustomization", "kustomizations", "v1"],
  ["helm", "HelmRelease", "helmreleases", "v2"],
  ["source", "HelmRepository", "helmrepositories", "v1"],
].map(([prefix, kind, plural, name]) => {
  const group = `${prefix}.toolkit.fluxcd.io`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.${group}`, undefined, {
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, schema }],
    },
  });
});
