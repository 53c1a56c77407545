import { join } from "node:path";
import { identityOf, refOf, type KubeObject } from "../../../../manifest/identity";
import { get, isObject, listAt, textAt, type JsonObject } from "../../../../manifest/json";
import type { Manifest } from "../../../../manifest/parse";
import { FetchError } from "../../../../model/error";
import { withoutRepeatedHooks } from "../../../checks";
import { isChartFault } from "../../helm/study";
import { isInCrdsFolder } from "../../helm/template";
import { inNamespace, type Scope } from "../scope";
import { defaultRenderer } from "../suggest";
import { fromTop, remoteTree, requireFolder, type Tree } from "../tree";
import { objectAt } from "../values";
import { asArgoSeesIt } from "./capabilities";
import { directory } from "./directory";
import { environmentOf } from "./environment";
import { helmOptionsOf } from "./helm";
import { layKustomize } from "./kustomize";
import { withOverrides } from "./overrides";

const TYPES = ["helm", "kustomize", "directory", "plugin"];
const IN_CLUSTER = /^https:\/\/kubernetes\.default(\.svc(\.cluster\.local)?)?(:443)?\/?$/;

/** What Argo CD would sync. Of an object that several sources give, the last counts. */
export async function application(parent: KubeObject, scope: Scope): Promise<Manifest[]> {
  const { server, name, namespace } = objectAt(parent, "spec", "destination");
  const destination = textAt(server) || textAt(name) || "in-cluster";
  if (!IN_CLUSTER.test(destination) && !["in-cluster", scope.run.options.cluster?.name].includes(destination))
    throw new FetchError(`Its destination is another cluster, ${destination}.`);
  const several = listAt(parent, "spec", "sources").filter(isObject);
  const sources = several.length > 0 ? several : [get(parent, "spec", "source") ?? null].filter(isObject);
  if (sources.length === 0) throw new FetchError("It has no `source` or `sources`.");

  const byIdentity = new Map<string, Manifest>();
  for (const source of sources.filter(({ path, chart, ref }) => path || chart || !ref)) {
    try {
      const rendered = inNamespace(await render(parent, source, sources, scope), textAt(namespace));
      for (const each of withoutRepeatedHooks(rendered)) byIdentity.set(identityOf(refOf(each.object)), each);
    } catch (error) {
      if (!isChartFault(error)) throw error;
      scope.problems.push(error);
    }
  }
  return [...byIdentity.values()];
}

async function render(parent: KubeObject, given: JsonObject, sources: JsonObject[], scope: Scope): Promise<Manifest[]> {
  if (given.plugin) throw byPlugin();
  const tree = await treeOf(given, scope);
  const [inputs, reader] = [await tree.open(), await tree.open()];
  const folder = given.chart ? "." : fromTop(textAt(given, "path"));
  await requireFolder(inputs, folder);
  const source = await withOverrides(reader, folder, given, parent.metadata.name);
  const stated = TYPES.filter((type) => isObject(source[type]));
  if (stated.length > 1) throw new FetchError(`One of its sources has both \`${stated.join("` and `")}\`.`);
  const type = stated[0] ?? (await defaultRenderer(reader, folder));
  const expand = environmentOf(parent, source, tree);

  if (type === "plugin") throw byPlugin();
  if (type === "kustomize") {
    for (const name of ["kustomization.yaml", "kustomization.yml", "Kustomization"])
      if (await reader.look(join(folder, name))) await reader.add(join(folder, name));
    await layKustomize(inputs, folder, objectAt(source, "kustomize"), expand);
    return scope.kustomize(inputs, folder, tree.nameOf);
  }
  if (type !== "helm") return directory(inputs, folder, objectAt(source, "directory"), tree, scope);

  const helm = objectAt(source, "helm");
  async function referred(ref: string): Promise<Tree | undefined> {
    const other = sources.find((each) => each.ref === ref);
    return other && treeOf(other, scope);
  }
  const options = await helmOptionsOf(inputs, folder, helm, { reader, expand, referred, remotes: scope.run.remotes });
  const { cluster } = scope.run.options;
  const manifests = await scope.helm(
    inputs,
    folder,
    tree.nameOf,
    {
      ...options,
      name: parent.metadata.name,
      namespace: textAt(helm, "namespace") || textAt(parent, "spec", "destination", "namespace"),
      cluster: cluster && asArgoSeesIt(cluster, helm),
    },
    helm,
  );
  return manifests.filter(({ object, origin }) => {
    const isTest = /(^|,)\s*test/.test(textAt(object, "metadata", "annotations", "helm.sh/hook") ?? "");
    return !(helm.skipCrds === true && isInCrdsFolder(origin.file ?? "")) && !(helm.skipTests === true && isTest);
  });
}

async function treeOf(source: JsonObject, scope: Scope): Promise<Tree> {
  const [url = "", name, revision] = ["repoURL", "chart", "targetRevision"].map(
    (key) => textAt(source, key) || undefined,
  );
  const { remotes } = scope.run;
  if (name !== undefined) {
    // A registry is written without its scheme.
    const chart = await remotes.chart({ url: url.includes("://") ? url : `oci://${url}`, name, version: revision });
    return remoteTree(chart, name, chart.version);
  }
  // A revision that is no plain name is a range of tags.
  const range = revision !== undefined && /[*<>=^~ |]|\.x$/.test(revision) ? revision : undefined;
  if (!url.startsWith("oci://")) return scope.repository(url, range ? undefined : revision, range);
  const version = range
    ? { semver: range }
    : revision?.startsWith("sha256:")
      ? { digest: revision }
      : { tag: revision };
  const artifact = await remotes.artifact({ url, ...version });
  return remoteTree(artifact, url, artifact.digest);
}

function byPlugin(): FetchError {
  return new FetchError("A plugin renders it, and Driftgate runs no plugins.");
}
