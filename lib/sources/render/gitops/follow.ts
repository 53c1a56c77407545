import PQueue from "p-queue";
import { groupBy } from "../../../manifest/group-by";
import { groupKindOf, identityOf, type KubeObject, type ObjectRef } from "../../../manifest/identity";
import { MAX_OBJECTS, TOO_MANY } from "../../../manifest/limits/limits";
import type { Manifest } from "../../../manifest/parse";
import { noting, provenanceOf } from "../../../manifest/provenance";
import { FetchError } from "../../../model/error";
import { definitionIn, placedAt, placeOf } from "../../placement";
import { ClusterView } from "../helm/cluster-view";
import type { Rendered } from "../recipe";
import { isNotAllowed, notAllowed, RemoteError } from "../remotes";
import { derive, isCurrent, type Controller, type Derivation } from "./derivation";
import { gather, type Gathered } from "./gathering";
import type { Run } from "./scope";

/** By group and kind. Those that come first are settled first, since the rest may depend on what they give. */
export type Controllers = Record<string, Controller>;

const MAX_DEPTH = 10;
/** Of one object, which is rendered again whenever something that it refers to turns up or changes. */
const MOST_TRIES = 10;
const AT_ONCE = 4;
/** A failure may have had a passing cause that nothing tells of, such as a busy machine. */
const RETRY_MS = 5 * 60_000;

/** The folder's objects, and all that the controllers would deploy from them, at any depth. */
export async function follow(roots: Manifest[], controllers: Controllers, run: Run): Promise<Rendered> {
  const { cluster, namespace, signal } = run.options;
  const held = groupBy((await cluster?.held()) ?? [], ({ manifest }) => {
    const { from } = provenanceOf(manifest);
    return from ? identityOf(from) : "";
  });
  const { place, learnScopes } = placing(cluster && new ClusterView(cluster, "default"), namespace);
  const derivations = new Map<string, Derivation>();
  const tries = new Map<string, number>();
  let made = 0;
  const queue = new PQueue({ concurrency: AT_ONCE });

  async function renew(id: string, { ref, depth }: Gathered, world: Map<string, Gathered>): Promise<void> {
    signal?.throwIfAborted();
    if (made > MAX_OBJECTS) throw new FetchError(TOO_MANY);
    tries.set(id, (tries.get(id) ?? 0) + 1);
    const controller = controllers[groupKindOf(ref)] as Controller;
    const derivation =
      depth >= MAX_DEPTH
        ? refused(`It lies deeper than the limit of ${MAX_DEPTH} objects that deploy one another.`)
        : (tries.get(id) ?? 0) > MOST_TRIES
          ? refused("What it deploys changes what it is rendered from, again and again.")
          : await derive(controller, ref, { run, world, held: () => Promise.resolve(held.get(id) ?? []) });
    await learnScopes(derivation.manifests);
    made += derivation.manifests.length - (derivations.get(id)?.manifests.length ?? 0);
    derivations.set(id, derivation);
  }

  await learnScopes(roots);
  for (;;) {
    const world = gather({ roots, derivations, held, place });
    if (world.size > MAX_OBJECTS) throw new FetchError(TOO_MANY);
    const stale = groupBy(
      [...world].filter(([id, { ref }]) => {
        const derivation = derivations.get(id);
        return Object.hasOwn(controllers, groupKindOf(ref)) && !(derivation && isCurrent(derivation, world));
      }),
      ([, { ref }]) => groupKindOf(ref),
    );
    const [due] = Object.keys(controllers).flatMap((kind) => (stale.has(kind) ? [stale.get(kind) ?? []] : []));
    if (!due) return finished(world, derivations);
    const outcomes = await Promise.allSettled(due.map(([id, item]) => queue.add(() => renew(id, item, world))));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}

function refused(reason: string): Derivation {
  return { manifests: [], asked: [], rechecks: [], problems: [new FetchError(reason)] };
}

/** Two objects of a cluster-scoped kind are one, whatever namespaces they were given. */
function placing(
  view: ClusterView | undefined,
  fallback: string | undefined,
): { place: (object: KubeObject) => ObjectRef; learnScopes: (manifests: Manifest[]) => Promise<void> } {
  const [asked, clusterScoped] = [new Set<string>(), new Set<string>()];
  return {
    place: (object) => placeOf(object, fallback, !clusterScoped.has(groupKindOf(object))),
    async learnScopes(manifests) {
      for (const { object } of manifests) {
        const definition = definitionIn(object);
        if (definition?.namespaced === false) clusterScoped.add(definition.groupKind);
        const isNew = asked.size < asked.add(`${object.apiVersion} ${object.kind}`).size;
        if (isNew && (await view?.place(object))?.namespace === null) clusterScoped.add(groupKindOf(object));
      }
    },
  };
}

function finished(world: Map<string, Gathered>, derivations: Map<string, Derivation>): Rendered {
  const used = [...world.keys()].flatMap((id) => derivations.get(id) ?? []);
  const problems = used.flatMap((derivation) => derivation.problems);
  const allLines = notAllowed(problems.filter(isNotAllowed).flatMap(({ prefixes }) => prefixes));
  const manifests = [...world].map(([id, { object, origin, ref, from }]) => {
    const reasons = new Set(
      derivations.get(id)?.problems.map((error) => (isNotAllowed(error) ? allLines : error).message),
    );
    const isTold = reasons.size === 0 || provenanceOf(object).unknown !== undefined;
    const unrendered = isTold
      ? undefined
      : `Not all that it deploys can be shown. ${[...reasons].slice(0, 5).join(" ")}`;
    return { object: noting(from ? placedAt(object, ref) : object, { from, unrendered }), origin };
  });

  const rechecks = used.flatMap((derivation) => derivation.rechecks);
  const until = problems.every((error) => error instanceof RemoteError) ? Infinity : Date.now() + RETRY_MS;
  return { manifests, stillHolds: holdsUntil(until, rechecks) };
}

function holdsUntil(until: number, rechecks: Derivation["rechecks"]): () => Promise<boolean> {
  return async () => {
    if (Date.now() > until) return false;
    for (const recheck of rechecks) if (!(await recheck())) return false;
    return true;
  };
}
