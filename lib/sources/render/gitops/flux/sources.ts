import { describeRef, refOf, type KubeObject, type ObjectRef } from "../../../../manifest/identity";
import { listAt, textAt, type Json } from "../../../../manifest/json";
import { provenanceOf } from "../../../../manifest/provenance";
import { FetchError } from "../../../../model/error";
import type { Scope } from "../scope";
import { fromTop, remoteTree, type Tree } from "../tree";
import { assembled, type Copy } from "./assemble";
import { textsAt } from "../values";

export interface SourceFiles extends Tree {
  /** More lines for .sourceignore. */
  ignore?: string[];
  /** Of an OCI artifact's manifest. */
  digest?: string;
}

const GENERATOR = "ArtifactGenerator.source.extensions.fluxcd.io";
const MAX_DEPTH = 5;

/** A `sourceRef` or `chartRef`, which is in its holder's namespace unless it says otherwise. */
export function referenceIn(holder: KubeObject, reference: Json | undefined): ObjectRef {
  const [kind, name, namespace] = ["kind", "name", "namespace"].map((key) => textAt(reference, key));
  if (!kind || !name) throw new FetchError(`${describeRef(refOf(holder))} names no source.`);
  return { apiVersion: "source.toolkit.fluxcd.io/v1", kind, name, namespace: namespace || refOf(holder).namespace };
}

/** A source as the folder defines it. One that is left from an earlier load will do, but not one with a gap in it. */
export function sourceAt(ref: ObjectRef, scope: Scope): KubeObject | undefined {
  const source = scope.find(ref);
  const { unknown, from } = provenanceOf(source);
  if (unknown !== undefined && !from) throw new FetchError(`${describeRef(ref)} is not known. ${unknown}`);
  return source && { ...source, metadata: { ...source.metadata, namespace: ref.namespace } };
}

/** The files that source-controller would hold for a source. One that the folder does not define is this repository. */
export async function filesOf(ref: ObjectRef, scope: Scope, depth: number = 0): Promise<SourceFiles> {
  if (depth > MAX_DEPTH) throw new FetchError(`The sources that make up ${describeRef(ref)} go round in a circle.`);
  const inner = (other: ObjectRef): Promise<SourceFiles> => filesOf(other, scope, depth + 1);
  const generated = ref.kind === "ExternalArtifact" ? await generatedArtifact(ref, scope, inner) : undefined;
  const source = sourceAt(ref, scope);
  if (generated || !source) return generated ?? scope.run.own;

  const url = textAt(source, "spec", "url") ?? "";
  const at = (key: string): string | undefined => textAt(source, "spec", "ref", key) || undefined;
  const ignore = textAt(source, "spec", "ignore")?.split("\n");
  // `flux bootstrap` writes this one into the repository that it names, though a mirror has another address.
  const isBootstrap = ref.namespace === "flux-system" && ref.name === "flux-system";
  if (ref.kind === "OCIRepository") {
    const wanted = {
      url,
      tag: at("tag"),
      semver: at("semver"),
      semverFilter: at("semverFilter"),
      digest: at("digest"),
    };
    const mediaType = textAt(source, "spec", "layerSelector", "mediaType");
    const artifact = await scope.run.remotes.artifact({ ...wanted, mediaType });
    return { ...remoteTree(artifact, url), ignore, digest: artifact.digest };
  }
  if (ref.kind !== "GitRepository") throw new FetchError(`Driftgate cannot fetch from ${describeRef(ref)}.`);

  const pinned = at("commit") ?? at("name");
  const tag = at("tag") && `refs/tags/${at("tag")}`;
  const tree = isBootstrap
    ? scope.run.own
    : await scope.repository(url, pinned ?? tag ?? at("branch"), pinned ? undefined : at("semver"));
  const includes = listAt(source, "spec", "include");
  if (includes.length === 0) return { ...tree, ignore };
  const copies: Copy[] = [{ tree, from: "**", to: "./" }];
  for (const include of includes) {
    const name = textAt(include, "repository", "name") ?? "";
    const [from, to] = [fromTop(textAt(include, "fromPath")), fromTop(textAt(include, "toPath") || name)];
    copies.push({ tree: await inner({ ...ref, name }), from, to, isContents: true });
  }
  return { ...(await assembled(copies, scope)), ignore, revision: tree.revision };
}

async function generatedArtifact(
  { namespace, name }: ObjectRef,
  scope: Scope,
  inner: (ref: ObjectRef) => Promise<SourceFiles>,
): Promise<Tree | undefined> {
  for (const found of scope.all(GENERATOR)) {
    const artifact = listAt(found, "spec", "artifacts").find((each) => textAt(each, "name") === name);
    if (!artifact || (refOf(found).namespace ?? namespace) !== namespace) continue;
    const generator = { ...found, metadata: { ...found.metadata, namespace } };
    const copies: Copy[] = [];
    for (const copy of listAt(artifact, "copy")) {
      const [, alias, from = ""] = /^@([^/]+)\/?(.*)/.exec(textAt(copy, "from") ?? "") ?? [];
      const source = listAt(generator, "spec", "sources").find((each) => textAt(each, "alias") === alias);
      copies.push({
        tree: await inner(referenceIn(generator, source)),
        from,
        to: textAt(copy, "to")?.replace(/^@artifact\/?/, "./") ?? "./",
        exclude: textsAt(copy, "exclude"),
        strategy: textAt(copy, "strategy"),
      });
    }
    return assembled(copies, scope);
  }
  return undefined;
}
