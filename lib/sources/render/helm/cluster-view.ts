import { hasImpossibleName, rootOf } from "../../../cluster/resource";
import { groupKindOf, refOf, type KubeObject, type ObjectRef } from "../../../manifest/identity";
import { get, listAt, textAt, type Json, type JsonObject } from "../../../manifest/json";
import { FetchError } from "../../../model/error";
import type { ClusterAccess } from "../recipe";
import { hashOf } from "./draws";

/** An object, or with no name all those of its kind. */
export type Lookup = Omit<ObjectRef, "name"> & { name: string | null };

export type Sight =
  | { kind: "found"; body: JsonObject }
  | { kind: "missing" }
  /** `reason` names no object, since a chart can make a name of a Secret's value. */
  | { kind: "denied"; reason: string };

const MISSING = { kind: "missing" } as const;
const DISCOVERY = /^\/(version|api|apis|api\/v1|apis\/[a-z0-9][a-z0-9.-]*\/[a-z0-9]+)$/;
const RESOURCE =
  /^\/(?:api\/(v1)|apis\/([a-z0-9][a-z0-9.-]*\/[a-z0-9]+))(?:\/namespaces\/([^/]+))?\/([^/]+)(?:\/([^/]+))?$/;
const MOST_REQUESTS = 5000;

/**
 * What one load of a chart may read of the cluster. Each thing is asked once, so all renderings see the same. An
 * answer that is no verdict, as in an outage, throws a `FetchError`.
 */
export class ClusterView {
  readonly #answers = new Map<string, Promise<Sight>>();
  /** A hash of each answer that the rendering rests on. */
  readonly #inputs = new Map<string, { path: string; accept: string | undefined; hash: string }>();

  constructor(
    private readonly access: ClusterAccess,
    readonly namespace: string,
    private readonly storageNamespace: string = namespace,
  ) {}

  /** Undefined unless the path is one of discovery's. */
  discovery(path: string, accept?: string): Promise<Sight> | undefined {
    return DISCOVERY.test(path) ? this.#input(path, accept) : undefined;
  }

  /** What a request's path names, if that is an object or a list of a served kind. */
  async lookupAt(path: string): Promise<Lookup | undefined> {
    const [, core, grouped, namespace = null, plural, name = null] = RESOURCE.exec(path) ?? [];
    const apiVersion = core ?? grouped;
    if (apiVersion === undefined) return undefined;
    const resource = (await this.#resourcesOf(apiVersion)).find((each) => each.plural === plural);
    if (!resource || (!resource.namespaced && namespace !== null)) return undefined;
    const [space, own] = [namespace, name].map((text) => text && decodeURIComponent(text));
    return { apiVersion, kind: resource.kind, namespace: space ?? null, name: own ?? null };
  }

  /** The answer is among the rendering's inputs. */
  lookUp(lookup: Lookup): Promise<Sight> {
    return this.#see(lookup, (path) => this.#input(path));
  }

  /** The same, for the Secrets or ConfigMaps in which Helm records releases. */
  records(kind: string, query: string): Promise<Sight> {
    const namespace = this.storageNamespace;
    return this.#see({ apiVersion: "v1", kind, namespace, name: null }, (path) => this.#input(path + query), namespace);
  }

  /** The live object for a manifest of the release, if it has one that may be read. */
  async live(manifest: KubeObject): Promise<JsonObject | undefined> {
    const ref = await this.place(manifest);
    const sight = await this.#see(ref, (path) => this.#ask(path));
    return sight.kind === "found" ? sight.body : undefined;
  }

  async place(manifest: KubeObject): Promise<ObjectRef> {
    const ref = refOf(manifest);
    const resource = (await this.#resourcesOf(ref.apiVersion)).find(({ kind }) => kind === ref.kind);
    return { ...ref, namespace: resource?.namespaced === false ? null : (ref.namespace ?? this.namespace) };
  }

  /** Gives a function that says whether the cluster would still give the same answers. It holds none of them. */
  recheck(): () => Promise<boolean> {
    const [access, inputs] = [this.access, [...this.#inputs.values()]];
    return async () => {
      const same = inputs.map(
        async ({ path, accept, hash }) => hashOf(substanceOf(await see(access, path, accept))) === hash,
      );
      return (await Promise.all(same)).every(Boolean);
    };
  }

  async #see(lookup: Lookup, ask: (path: string) => Promise<Sight>, home: string = this.namespace): Promise<Sight> {
    const { apiVersion, kind, namespace, name } = lookup;
    const resource = (await this.#resourcesOf(apiVersion)).find((each) => each.kind === kind);
    if (!resource || hasImpossibleName(lookup)) return MISSING;
    const what = `${groupKindOf(lookup)} objects ${namespace === null ? "across the cluster" : `in ${namespace}`}`;
    if (apiVersion === "v1" && kind === "Secret" && namespace !== home)
      return { kind: "denied", reason: `${what}, and a chart may read only the Secrets of its own namespace` };
    if (!this.access.reaches(lookup))
      return { kind: "denied", reason: `${what}, which its source's \`confine\` leaves out` };
    const steps = [...(namespace === null ? [] : ["namespaces", namespace]), resource.plural, ...(name ? [name] : [])];
    const sight = await ask(`/${rootOf(apiVersion)}/${steps.map(encodeURIComponent).join("/")}`);
    const verb = name === null ? "list" : "get";
    return sight.kind === "denied" ? { ...sight, reason: `${what}, which these credentials may not ${verb}` } : sight;
  }

  async #resourcesOf(apiVersion: string): Promise<{ kind: string; plural: string; namespaced: boolean }[]> {
    const root = `/${rootOf(apiVersion)}`;
    const sight = DISCOVERY.test(root) ? await this.#ask(root) : MISSING;
    return listAt(sight.kind === "found" ? sight.body : null, "resources")
      .map((each) => ({
        kind: textAt(each, "kind") ?? "",
        plural: textAt(each, "name") ?? "/",
        namespaced: get(each, "namespaced") === true,
      }))
      .filter(({ plural }) => !plural.includes("/"));
  }

  async #input(path: string, accept?: string): Promise<Sight> {
    const sight = await this.#ask(path, accept);
    const key = `${path} ${accept}`;
    if (!this.#inputs.has(key)) this.#inputs.set(key, { path, accept, hash: hashOf(substanceOf(sight)) });
    return sight;
  }

  #ask(path: string, accept?: string): Promise<Sight> {
    const key = `${path} ${accept}`;
    const answer = this.#answers.get(key) ?? see(this.access, path, accept);
    if (this.#answers.set(key, answer).size > MOST_REQUESTS)
      throw new FetchError("The chart looks up more than the limit of 5,000 things.");
    return answer;
  }
}

async function see(access: ClusterAccess, path: string, accept?: string): Promise<Sight> {
  const reply = await access.get(path, accept);
  if (reply.kind === "success") return { kind: "found", body: reply.body };
  if (reply.code === 404 || reply.code === 405) return MISSING;
  if (reply.code === 403) return { kind: "denied", reason: "" };
  // The server's message may quote the name that was asked for.
  const cause = reply.code === null ? reply.message : `It answered HTTP ${reply.code}.`;
  throw new FetchError(`A chart is rendered from the cluster, which could not be read. ${cause}`);
}

/** A list's own `resourceVersion` moves with every write to the cluster. */
function substanceOf(sight: Sight): Json {
  return sight.kind === "found" ? (get(sight.body, "items") ?? sight.body) : sight.kind;
}
