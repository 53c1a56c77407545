import { refOf, type KubeObject, type ObjectRef } from "../../../manifest/identity";
import { equal } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import { noting, provenanceOf } from "../../../manifest/provenance";
import { FetchError } from "../../../model/error";
import { isChartFault } from "../helm/study";
import type { ClusterAccess } from "../recipe";
import { hide } from "../redact";
import { isNotAllowed } from "../remotes";
import { markSecrets, type Derived } from "./decoys";
import { Scope, type Run, type World } from "./scope";

/** Gives what a controller would deploy from an object, whose namespace is set. Throws if that is nothing. */
export type Controller = (parent: KubeObject, scope: Scope) => Promise<Manifest[]>;

/** What came of one Kustomization, HelmRelease or Application. */
export interface Derivation extends Pick<Scope, "asked" | "rechecks" | "problems"> {
  manifests: Derived[];
}

/** If a Secret has a part in it, it is rendered again from decoys, to learn what has to be masked. */
export async function derive(
  controller: Controller,
  ref: ObjectRef,
  { run, world, held }: { run: Run; world: World; held: ClusterAccess["held"] },
): Promise<Derivation> {
  async function render(scope: Scope): Promise<Manifest[]> {
    try {
      const parent = scope.find(ref) as KubeObject;
      const { unknown } = provenanceOf(parent);
      if (unknown !== undefined) throw new FetchError(unknown);
      const made = await controller({ ...parent, metadata: { ...parent.metadata, namespace: ref.namespace } }, scope);
      if (!scope.borrows) return made;
      return made.map((each) => ({ ...each, object: noting(each.object, { borrows: true, borrowsName: true }) }));
    } catch (error) {
      if (!isChartFault(error)) throw error;
      scope.problems.push(error);
      return [];
    }
  }

  const scope = new Scope(run, world, held, false);
  const real = await render(scope);
  const { asked, rechecks } = scope;
  if (!scope.sawSecrets) return { manifests: real, asked, rechecks, problems: scope.problems };

  // A chart then draws the same values again, so that only a Secret makes a difference.
  const drawn = real.map(({ object, origin: { file = "" } }) => ({
    ref: refOf(object),
    file,
    manifest: object,
    previous: undefined,
  }));
  const safe = new Scope(run, world, () => Promise.resolve(drawn), true);
  const fromDecoys = await render(safe);
  // A complaint may quote whatever was read, so only those about decoys are shown.
  const problems = safe.problems.map((error) =>
    isNotAllowed(error) ? error : new FetchError(hide(error.message, safe.decoys)),
  );
  if (scope.problems.length > problems.length)
    problems.push(new FetchError("It fails on a value from a Secret, so the complaint is not shown."));
  if (scope.problems.length < problems.length)
    problems.unshift(
      new FetchError("It renders only with a Secret's real values, so nothing in it is known to be safe to show."),
    );
  const marked = markSecrets(fromDecoys.length > 0 ? real : [], fromDecoys);
  problems.push(...marked.problems.map((problem) => new FetchError(problem)));
  return { manifests: marked.manifests, asked, rechecks, problems };
}

/** Whether all that it was rendered from is still as it was. */
export function isCurrent({ asked }: Derivation, world: World): boolean {
  return asked.every(({ ask, answer }) => equal(contentOf(ask(world)), contentOf(answer)));
}

function contentOf(manifests: Derived[]): KubeObject[] {
  return manifests.map(({ object }) => object);
}
