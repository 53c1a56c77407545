import type { Cluster } from "../cluster/cluster";
import { EVERYWHERE, keyOfScope, type Resource, type Scope } from "../cluster/resource";
import { groupKindOf, groupOf, type ObjectRef } from "../manifest/identity";
import type { DiscoverSettings } from "../model/records";
import { fitsGlob, soleText } from "../text/glob";
import { isDeployersKind, mayExcuse } from "./excuses";
import { Shelf, type Note, type Upkeep } from "./shelf";

/** A kind that could not be listed. */
export interface Gap {
  /** `Kind.group`, or the apiVersion of an aggregated API that does not answer. */
  kind: string;
  /** Null for the cluster as a whole. */
  namespace: string | null;
  /** `unavailable` is an aggregated API, which is often down and seldom holds anything that is deployed. */
  cause: "forbidden" | "failed" | "unavailable";
  message: string;
}

/** Only controllers write these, and they never stop. */
const UNREAD = ["Event", "Event.events.k8s.io", "Lease.coordination.k8s.io"];
const NAMESPACES: Resource = { apiVersion: "v1", kind: "Namespace", plural: "namespaces", namespaced: false };

/** The metadata of all that a cluster holds, as far as it tells how things were deployed. */
export class Inventory {
  #shelves = new Map<string, Shelf>();
  #broken: string[] = [];
  #isStopped = false;
  /** The namespaces to include, if they are all given by name. */
  readonly #named: string[] | undefined;

  /** With a listener it stays current until `stop`. */
  constructor(
    private readonly cluster: Cluster,
    private readonly settings: Pick<DiscoverSettings, "namespaces" | "exclude">,
    private readonly upkeep: Upkeep = "once",
  ) {
    const names = settings.namespaces?.map((pattern) => soleText(pattern));
    this.#named = names?.every((name): name is string => Boolean(name)) ? names : undefined;
  }

  /** Null stands for cluster-scoped objects. */
  readonly covers = (namespace: string | null): boolean => {
    const { namespaces, exclude = [] } = this.settings;
    if (namespace === null) return namespaces === undefined;
    const fits = (pattern: string): boolean => fitsGlob(pattern, namespace);
    return (namespaces?.some(fits) ?? true) && !exclude.some(fits);
  };

  /** Lists each kind that is new to it and, if asked, each that was forbidden. Throws if the kinds cannot be had. */
  async take({ retryForbidden = false } = {}): Promise<void> {
    const kinds = await this.cluster.survey.kinds();
    if (kinds.kind === "failure") throw new Error(kinds.message);
    const [before, shelves] = [this.#shelves, new Map<string, Shelf>()];
    const open = async (resource: Resource, scope: Scope): Promise<Shelf> => {
      const key = `${resource.apiVersion} ${resource.kind} ${keyOfScope(scope)} ${scope.labels ?? ""}`;
      const known = before.get(key);
      const selection = { resource, scope, whole: mayExcuse(groupKindOf(resource)) };
      const isKept = known && !(retryForbidden && known.isDenied);
      const shelf = isKept ? known : new Shelf(this.cluster.survey, selection, this.covers, this.upkeep);
      shelves.set(key, shelf);
      await shelf.ready;
      return shelf;
    };
    let namespaces: Promise<string[]> | undefined;
    const stored = kinds.resources.filter((resource) => !UNREAD.includes(groupKindOf(resource)));
    await Promise.all(stored.map((each) => this.#openKind(each, open, () => (namespaces ??= this.#namespaces()))));

    for (const [key, shelf] of before) if (!shelves.has(key)) shelf.stop();
    [this.#shelves, this.#broken] = [shelves, kinds.broken];
    if (this.#isStopped) this.stop();
  }

  stop(): void {
    this.#isStopped = true;
    for (const shelf of this.#shelves.values()) shelf.stop();
  }

  notes(): Note[] {
    return [...this.#shelves.values()].flatMap(({ notes }) => [...notes.values()]);
  }

  /** False if not one kind could be listed. */
  get hasSeenAnything(): boolean {
    return [...this.#shelves.values()].some(({ failure }) => failure === null);
  }

  gaps(): Gap[] {
    const message = "Its aggregated API does not answer.";
    const gaps = this.#broken.map((kind): Gap => ({ kind, namespace: null, cause: "unavailable", message }));
    for (const { selection, failure, isDenied } of this.#shelves.values()) {
      const [kind, { namespace, labels }] = [groupKindOf(selection.resource), selection.scope];
      // A kind that is gone, or cannot be listed at all, has nothing to miss.
      if (!failure || failure.code === 404 || failure.code === 405 || labels !== undefined) continue;
      if (isDenied && namespace === null && this.#named && !isDeployersKind(kind)) continue;
      gaps.push({ kind, namespace, cause: isDenied ? "forbidden" : "failed", message: failure.message });
    }
    return gaps;
  }

  /** One list for the whole cluster, or for the only namespace. Where that is forbidden, one for each namespace. */
  async #openKind(
    resource: Resource,
    open: (resource: Resource, scope: Scope) => Promise<Shelf>,
    namespaces: () => Promise<string[]>,
  ): Promise<void> {
    if (!resource.namespaced && !this.covers(null)) return;
    const kind = groupKindOf(resource);
    const [only] = this.#named?.length === 1 && !isDeployersKind(kind) ? this.#named : [];
    if (only !== undefined) {
      // A release may put objects here, and keep its records elsewhere.
      const records = kind === "Secret" ? open(resource, { ...EVERYWHERE, labels: "owner=helm" }) : undefined;
      await Promise.all([open(resource, { namespace: only, name: null }), records]);
    } else if ((await open(resource, EVERYWHERE)).isDenied && resource.namespaced)
      await Promise.all((await namespaces()).map((namespace) => open(resource, { namespace, name: null })));
  }

  /** Those to try, for credentials that may not list the whole cluster. */
  async #namespaces(): Promise<string[]> {
    if (this.#named) return this.#named.filter(this.covers);
    const names: string[] = [];
    const selection = { resource: NAMESPACES, scope: EVERYWHERE };
    const listed = await this.cluster.survey.list(selection, ({ metadata }) => names.push(metadata.name));
    return (listed.kind === "listed" ? names : [this.cluster.defaultNamespace ?? "default"]).filter(this.covers);
  }
}

/** Whether the gap may hide this object. */
export function hides({ kind, namespace }: Gap, ref: Omit<ObjectRef, "name">): boolean {
  const isOfKind = kind.includes("/") ? groupOf(kind) === groupOf(ref.apiVersion) : kind === groupKindOf(ref);
  return isOfKind && (namespace ?? ref.namespace) === ref.namespace;
}
