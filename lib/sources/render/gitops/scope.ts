import { relative } from "node:path";
import {
  describeRef,
  groupKindOf,
  identityOf,
  refOf,
  type KubeObject,
  type ObjectRef,
} from "../../../manifest/identity";
import { entriesAt, textAt, type Json, type JsonObject } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import { provenanceOf, type Place } from "../../../manifest/provenance";
import { foldStringData } from "../../../manifest/secret";
import { holdsCiphertext } from "../../../manifest/stand-ins";
import { FetchError } from "../../../model/error";
import { ClusterView, type Sight } from "../helm/cluster-view";
import { helmRecipe } from "../helm/recipe";
import type { Inputs } from "../inputs";
import { kustomizeRecipe } from "../kustomize";
import { keyOf } from "../memory";
import type { ClusterAccess, Recipe, Rendered, RenderOptions } from "../recipe";
import { textsIn } from "../redact";
import type { Remotes } from "../remotes";
import { decoyOf, twinOf, type Derived } from "./decoys";
import { remoteTree, type Tree } from "./tree";

const ADDRESS_KEYS = /^(url|repoURL|ref|chart|version|targetRevision|generators|valueFiles|components|path)$/;

/** What all the derivations of one load share. */
export interface Run {
  options: RenderOptions;
  remotes: Remotes;
  /** The repository that is being rendered. */
  own: Tree;
  /** The names by which the branch that is being rendered may be asked for. */
  ownRefs: readonly string[];
  /** A folder that lasts as long as the load. */
  scratch: string;
  /** Counts a run of Kustomize or Helm, and throws past the limit. */
  spend(): void;
  /** What the result depends on, besides files and the cluster. */
  facts: Set<string>;
}

/** The objects that the folder gives, as far as they are known, by identity. */
export type World = ReadonlyMap<string, Derived>;

/** The data of a ConfigMap or Secret. A key whose value SOPS encrypted has null. Only the cluster has what `isBorrowed`. */
export type Data =
  | { kind: "found"; data: Map<string, string | null>; isSecret: boolean; isBorrowed?: boolean }
  | { kind: "missing" }
  | { kind: "unreadable"; reason: string };

/** What one rendering of one Kustomization, HelmRelease or Application may see. It notes all that it was asked. */
export class Scope {
  /** Each gives what would now be answered, and what was. */
  readonly asked: { ask: (world: World) => Derived[]; answer: Derived[] }[] = [];
  readonly rechecks: (() => Promise<boolean>)[] = [];
  /** Why a part of it was left out. */
  readonly problems: Error[] = [];
  readonly decoys: string[] = [];
  sawSecrets = false;
  /** Whether any part of what it makes may come from a ConfigMap that only the cluster has. */
  borrows = false;

  /** With `withDecoys`, no value from a Secret is given out. `held` is what the object gave before. */
  constructor(
    readonly run: Run,
    private readonly world: World,
    private readonly held: ClusterAccess["held"],
    private readonly withDecoys: boolean,
  ) {}

  /** The object as the folder defines it. */
  find(ref: ObjectRef): KubeObject | undefined {
    const id = identityOf(ref);
    return this.#see((world) => [world.get(id) ?? []].flat())[0];
  }

  all(groupKind: string): KubeObject[] {
    return this.#see((world) => [...world.values()].filter(({ object }) => groupKindOf(object) === groupKind));
  }

  /** Every value from a Secret has to pass through here. */
  secret<Value extends Json>(value: Value): Value {
    this.sawSecrets = true;
    if (!this.withDecoys) return value;
    const decoy = decoyOf(value) as Value;
    this.decoys.push(...textsIn(decoy));
    return decoy;
  }

  /** Within the source's reach. */
  async live(ref: ObjectRef): Promise<Sight> {
    const { cluster } = this.run.options;
    if (!cluster) return { kind: "denied", reason: "a cluster, and none was given" };
    const view = new ClusterView(cluster, ref.namespace ?? "");
    const sight = await view.lookUp(ref);
    this.rechecks.push(view.recheck());
    return sight;
  }

  /** The folder's own comes first, since that is what the cluster is about to hold. */
  async data(kind: string, namespace: string | null, name: string): Promise<Data> {
    const ref = { apiVersion: "v1", kind: kind === "Secret" ? kind : "ConfigMap", namespace, name };
    const isSecret = kind === "Secret";
    const id = identityOf(ref);
    const found = isSecret ? this.#ask((world) => [world.get(id) ?? []].flat())[0]?.object : this.find(ref);
    const own =
      found && provenanceOf(found).unknown === undefined ? dataOf(foldStringData(found), isSecret) : undefined;
    if (own && ![...own.values()].includes(null)) return { kind: "found", data: own, isSecret };

    const sight = await this.live(ref);
    if (sight.kind === "found") {
      const live = dataOf(sight.body, isSecret);
      const opened = own && new Map([...own].map(([key, value]) => [key, value ?? live.get(key) ?? null]));
      // What the folder keeps encrypted, or fills in from elsewhere, may be secret even in a ConfigMap.
      const isHidden = found !== undefined && (own !== undefined || provenanceOf(found).secret !== undefined);
      return {
        kind: "found",
        data: opened ?? live,
        isSecret: isSecret || isHidden,
        isBorrowed: !isSecret && !isHidden,
      };
    }
    if (own) return { kind: "found", data: own, isSecret };
    if (sight.kind === "missing" && isSecret && !found && this.run.options.cluster?.hidesSecret?.(ref))
      return { kind: "unreadable", reason: `${describeRef(ref)} is not read: a preview reads no new Secret.` };
    if (sight.kind === "denied")
      return { kind: "unreadable", reason: `${describeRef(ref)} may not be read: it is among the ${sight.reason}.` };
    return found ? { kind: "unreadable", reason: `${describeRef(refOf(found))} could not be rendered.` } : sight;
  }

  /** This repository, if that and its branch are meant, so that a change to it shows before it is merged. */
  async repository(url: string, ref: string | undefined, semver?: string): Promise<Tree> {
    const { remotes, own, ownRefs } = this.run;
    const isOwn = (name: string): boolean =>
      remotes.isOwn(url) && ownRefs.includes(name.replace(/^refs\/(heads|tags)\//, ""));
    if (semver === undefined && isOwn(ref || "HEAD")) return own;
    const fetched = await remotes.repository({ url, ref: ref === "HEAD" ? undefined : ref || undefined, semver });
    const isBranch = !fetched.ref.startsWith("refs/tags/");
    const isDefault = isBranch && isOwn("HEAD") && (await remotes.repository({ url })).ref === fetched.ref;
    return isDefault || isOwn(fetched.ref) ? own : remoteTree(fetched, url, fetched.commit);
  }

  async kustomize(inputs: Inputs, folder: string, nameOf: Tree["nameOf"]): Promise<Manifest[]> {
    this.run.spend();
    const { cluster } = this.run.options;
    const top = nameOf(".");
    const held: ClusterAccess["held"] = async () =>
      (await this.held()).map((each) => ({ ...each, file: relative(top, each.file) }));
    const recipe = await kustomizeRecipe(inputs, folder, {
      ...this.run.options,
      cluster: cluster && { ...cluster, held },
    });
    const { manifests, stillHolds } = await this.#rendered(recipe, inputs, folder);
    if (stillHolds) this.rechecks.push(stillHolds);
    return named(manifests, nameOf);
  }

  /** `view` stands for how `options.cluster` differs from the real one. */
  async helm(
    inputs: Inputs,
    folder: string,
    nameOf: Tree["nameOf"],
    options: RenderOptions,
    view: Json = null,
  ): Promise<Manifest[]> {
    this.run.spend();
    const { remotes, signal, cluster: given } = { ...this.run.options, ...options };
    const held: ClusterAccess["held"] = async () => {
      const paths = new Map([...inputs.files.keys()].map((path) => [nameOf(path), path]));
      const top = nameOf(folder);
      const pathOf = (file: string): string =>
        paths.get(file) ?? (file.startsWith(`${top}/`) && folder === "." ? file.slice(top.length + 1) : file);
      return (await this.held()).map((each) => ({ ...each, file: pathOf(each.file) }));
    };
    const recipe = await helmRecipe(inputs, folder, {
      ...options,
      remotes,
      signal,
      cluster: given && { ...given, held },
    });
    // A rendering from decoys repeats the draws of the real one.
    const draws = this.withDecoys ? (await this.held()).map(({ manifest }) => manifest) : null;
    const { manifests, stillHolds } = await this.#rendered(recipe, inputs, [
      folder,
      options.storageNamespace,
      view,
      draws,
    ]);
    if (stillHolds) this.rechecks.push(stillHolds);
    return named(manifests, nameOf);
  }

  #rendered(recipe: Recipe, inputs: Inputs, conditions: unknown): Promise<Rendered> {
    const remember = this.run.options.cluster?.remember;
    return remember ? remember(keyOf(inputs, [recipe.parameters, conditions]), () => recipe.render()) : recipe.render();
  }

  #ask(ask: (world: World) => Derived[]): Derived[] {
    const answer = ask(this.world);
    this.asked.push({ ask, answer });
    return answer;
  }

  #see(ask: (world: World) => Derived[]): KubeObject[] {
    return this.#ask(ask).map((each) => {
      const { secret, borrows = false } = provenanceOf(each.object);
      this.borrows ||= borrows;
      if (!secret) return each.object;
      if (secret.some(isInAddress))
        throw new FetchError(
          `What ${describeRef(refOf(each.object))} would fetch comes from a Secret, so it is not asked for.`,
        );
      this.sawSecrets = true;
      if (!this.withDecoys) return each.object;
      const [twin, real] = [twinOf(each), new Set(textsIn(each.object))];
      this.decoys.push(...textsIn(twin).filter((text) => !real.has(text)));
      return twin;
    });
  }
}

/** Such a value would be sent to a server, and named in messages and revisions. */
function isInAddress(at: Place): boolean {
  const has = (keys: RegExp): boolean => at.some((step) => typeof step === "string" && keys.test(step));
  return at[0] === "spec" && has(ADDRESS_KEYS) && !has(/^(values|valuesObject|postBuild)$/);
}

function dataOf(object: JsonObject, isEncoded: boolean): Map<string, string | null> {
  return new Map(
    entriesAt(object, "data").map(([key, value]) => {
      const text = textAt(value) ?? "";
      return [key, holdsCiphertext(text) ? null : isEncoded ? Buffer.from(text, "base64").toString() : text];
    }),
  );
}

function named(manifests: Manifest[], nameOf: Tree["nameOf"]): Manifest[] {
  return manifests.map(({ object, origin }) => ({ object, origin: { ...origin, file: nameOf(origin.file ?? "") } }));
}

/** Gives the namespace to those that have none. Cluster-scoped objects lose it again when they are placed. */
export function inNamespace(manifests: Manifest[], namespace: string | null | undefined): Manifest[] {
  return manifests.map(({ object, origin }) => ({
    origin,
    object:
      namespace && refOf(object).namespace === null
        ? { ...object, metadata: { ...object.metadata, namespace } }
        : object,
  }));
}
