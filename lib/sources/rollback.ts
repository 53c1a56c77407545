import { describeRef, groupKindOf, identityOf, type ObjectRef } from "../manifest/identity";
import { groupBy } from "../manifest/group-by";
import type { Manifest } from "../manifest/parse";
import { ApiError } from "../model/error";
import type { RevisionFlag } from "../model/records";
import { whyNoRollback } from "../model/source-rights";
import { NOT_KEPT } from "../review/rollback-offer";
import type { Actor } from "../store/audit";
import { objectHeads, type ObjectHead } from "../store/desired";
import { REF_COLUMNS, refFrom } from "../store/lists";
import { inputsHash } from "../store/loads";
import { loadRelease } from "../store/releases";
import type { StoredSource } from "../store/sources";
import type { Reader } from "../store/store";
import type { Vault } from "../store/vault";
import { manifestsAt, replacedFrom, type Hold } from "../store/ways-back";
import { listOf } from "../text/wording";
import type { Load } from "./loader";
import { placeOf } from "./placement";

/** For a push of what the source was rolled back from, which would otherwise pass for deployed. */
export const STILL_ROLLED_BACK: RevisionFlag = {
  kind: "rolled-back",
  message: "The source was rolled back from these manifests, so they are not written. It stays so until they change.",
};

/** A manifest brings back the object, and not what was in it. */
const HOLDS_DATA = new Set([
  ...["PersistentVolumeClaim", "PersistentVolume", "Namespace"],
  "CustomResourceDefinition.apiextensions.k8s.io",
]);
/** What these do, they do once, and outside any manifest. */
const RUNS = new Set(["Job.batch", "Pod"]);

/** An earlier revision of a source, as a load. Call it in the source's turn. */
export async function loadRollback(reader: Reader, source: StoredSource, to: string, by: Actor): Promise<Load> {
  const why = whyNoRollback(source) ?? (to === source.revisionId ? "That is the source's current revision." : null);
  if (why !== null) throw new ApiError("invalid-request", why);
  const held = (await objectHeads(reader, source.name)).filter(({ claim }) => claim !== null);
  const manifests = await manifestsAt(reader, {
    source: source.name,
    revisionId: to,
    heldIds: held.map(({ id }) => id),
  });
  if (!manifests) throw new ApiError("invalid-request", NOT_KEPT);
  return {
    manifests,
    by,
    origin: { type: "rollback", to },
    inputsHash: await inputsHash(reader, source.name),
    release: await loadRelease(reader, to),
    cautions: await cautionsFor(reader, source, to, manifests),
  };
}

/** Someone who pushes knows what they sent, but an earlier revision may name objects that the caller may not view. */
export function withoutNames(error: unknown): never {
  if (!(error instanceof ApiError) || error.problem.code !== "forbidden") throw error;
  throw new ApiError(
    "forbidden",
    "A rollback changes all of a source's objects, and your role does not reach them all.",
  );
}

/** Null if the rollback leads to what the source itself has, as when it takes back an earlier rollback. */
export function holdAfter(
  vault: Vault,
  hold: Hold | null,
  heads: readonly ObjectHead[],
  hashes: readonly string[],
  { to, inputs }: Pick<Hold, "to" | "inputs">,
): Hold | null {
  const held = heads.filter(({ claim }) => claim !== null).map(({ hash }) => hash);
  const next = hold ? { ...hold, to } : { to, inputs, manifests: hashOfAll(vault, held) };
  return next.manifests === hashOfAll(vault, hashes) ? null : next;
}

/**
 * The hold after a load of the source's own manifests, or null if that ends it. A chart may render otherwise from the
 * same files once the rollback is written, as when it prints its revision, and that is no change of its own.
 */
export function stillHolding(vault: Vault, hold: Hold, hashes: readonly string[], inputs: string | null): Hold | null {
  const manifests = hashOfAll(vault, hashes);
  return manifests === hold.manifests || (inputs !== null && inputs === hold.inputs)
    ? { ...hold, manifests, inputs }
    : null;
}

function hashOfAll(vault: Vault, hashes: readonly string[]): string {
  return vault.hash([...new Set(hashes)].sort().join());
}

/** What has been written since a revision that writing its manifests again does not undo. */
async function cautionsFor(
  reader: Reader,
  source: StoredSource,
  to: string,
  manifests: readonly Manifest[],
): Promise<RevisionFlag[]> {
  const replaced = await replacedFrom(reader, source.name, to);
  const rows = await reader.db
    .selectFrom("reconciliations")
    .select(["verdict", "hook", ...REF_COLUMNS])
    .distinct()
    .where("source", "=", source.name)
    // A hook that failed may have done half of its work.
    .where((row) =>
      row.or([
        row("state", "in", ["applied", "applying"]),
        row("id", "in", row.selectFrom("hook_runs").select("reconciliation_id")),
      ]),
    )
    .where("verdict", "in", ["create", "recreate", "delete"])
    .where("revision_id", ">", to)
    .execute();
  const written = (verdicts: string[], fits: (ref: ObjectRef) => boolean): ObjectRef[] =>
    rows
      .filter((row) => verdicts.includes(row.verdict) && (row.hook === null || RUNS.has(groupKindOf(refFrom(row)))))
      .map(refFrom)
      .filter(fits);
  const wanted = new Set(
    manifests.flatMap(({ object }) => [true, false].map((it) => identityOf(placeOf(object, source.namespace, it)))),
  );
  const holdsData = (ref: ObjectRef): boolean => HOLDS_DATA.has(groupKindOf(ref));
  const runs = (ref: ObjectRef): boolean => RUNS.has(groupKindOf(ref));
  const deleted = new Set(written(["delete"], () => true).map(identityOf));
  const added = written(
    ["create"],
    (ref) => !wanted.has(identityOf(ref)) && !deleted.has(identityOf(ref)) && !runs(ref),
  );

  const flags = [
    ...cautions(written(["create", "recreate"], runs), "Going back does not undo the work, such as a migration, of"),
    ...cautions(written(["delete", "recreate"], holdsData), "Going back does not restore what was deleted with"),
    ...(source.prune ? [] : cautions(added, "The source does not prune, so going back does not remove")),
  ];
  const message =
    "Part of the history since that revision has been removed, so more may have happened that cannot be undone.";
  return replaced.every(({ isKept }) => isKept) ? flags : [...flags, { kind: "cannot-undo", message }];
}

/** One for each namespace, so that someone who sees only one is told of that. */
function cautions(refs: readonly ObjectRef[], opening: string): RevisionFlag[] {
  return [...groupBy(refs, ({ namespace }) => namespace)].map(([namespace, some]) => ({
    kind: "cannot-undo",
    namespace,
    message: `${opening} ${listOf([...new Set(some.map(describeRef))].sort(), 5)}.`,
  }));
}
