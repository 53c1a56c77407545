import { hash as digest } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import type { Insertable } from "kysely";
import { mapInSlices } from "../async/give-way";
import type { HookPhase } from "../kinds/hooks";
import { groupOf, identityOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { textAt } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { provenanceOf } from "../manifest/provenance";
import { maskFor } from "../manifest/secret";
import type { Deployer } from "../plan";
import type { Plan } from "../plan/types";
import { pausedChunksOf } from "./db/bulk";
import type { Tables } from "./db/tables";
import { nextId } from "./ids";
import { REF_COLUMNS, refFrom } from "./lists";
import type { StoredSource } from "./sources";
import type { Reader, Transaction } from "./store";
import { addSubmissions, forgetSettledSubmissions } from "./submissions";
import type { Vault } from "./vault";

/** The `finishedHash` of a Job that was seen to go before it had finished. */
export const CUT_SHORT = "cut-short";

/** A manifest as it was parsed, and its keyed hash. */
export interface Desired {
  manifest: KubeObject;
  hash: string;
}

/** Enough of an object's row to tell whether it has changed. */
export interface ObjectHead {
  id: string;
  cluster: string;
  ref: ObjectRef;
  hash: string;
  /** Null once the source has dropped the object. */
  claim: string | null;
  /** For a hook that may run, when. */
  hook?: HookPhase | null;
}

export interface StoredObject extends ObjectHead, Desired {
  previous: Desired | null;
  finishedHash: string | null;
  trackedUid: string | null;
  deployer: Deployer | null;
  resultHash: string | null;
}

const HEAD_COLUMNS = ["id", "cluster", "claim", "manifest_hash", "hook", ...REF_COLUMNS] as const;
const NOTE = ["metadata", "annotations", "driftgate.io/note"];
const LONGEST_NOTE = 1000;
const HEADS_A_PAGE = 1000;
const ROWS_AN_INSERT = 100;
const NOT_PLANNED = "Not planned yet";
const EMPTY_PLAN = printJson({
  verdict: "unknown",
  verified: false,
  fields: [],
  impacts: [],
  problems: [{ severity: "warning", message: NOT_PLANNED }],
  patch: [],
  desired: null,
  observed: null,
  predicted: null,
} satisfies Plan);

/** Manifests by their hash. */
export type AtHand = ReadonlyMap<string, KubeObject>;

export type NewObject = Omit<Insertable<Tables["objects"]>, "revision_id">;

/** The same whenever this source holds this object, so that its links and its history last. */
export function objectIdOf({ name, cluster }: StoredSource, ref: ObjectRef): string {
  return digest("sha256", printJson([name, cluster, identityOf(ref)])).slice(0, 24);
}

/** A hook runs once in a revision and phase, and so has a row for each. Two that differ may well have one name. */
export function hookIdOf(revisionId: string, phase: HookPhase, ref: ObjectRef, hash: string): string {
  return digest("sha256", printJson([revisionId, phase, identityOf(ref), hash])).slice(0, 24);
}

function headOf(row: Pick<Tables["objects"], (typeof HEAD_COLUMNS)[number]>): ObjectHead {
  return {
    id: row.id,
    cluster: row.cluster,
    ref: refFrom(row),
    hash: row.manifest_hash,
    claim: row.claim,
    hook: row.hook,
  };
}

/** Read a page at a time, so it holds together only in a transaction, or during the source's turn. */
export async function objectHeads({ db }: Reader, source: string): Promise<ObjectHead[]> {
  const heads: ObjectHead[] = [];
  for (let after = ""; ;) {
    const rows = await db
      .selectFrom("objects")
      .select([...HEAD_COLUMNS, "sort_key"])
      .where("source", "=", source)
      .where("sort_key", ">", after)
      .orderBy("sort_key")
      .limit(HEADS_A_PAGE)
      .execute();
    heads.push(...rows.map(headOf));
    if (rows.length < HEADS_A_PAGE) return heads;
    after = rows.at(-1)?.sort_key ?? "";
    await setImmediate();
  }
}

/** A manifest that is `atHand` is not decrypted and parsed again. */
export async function loadObjects(
  { db, vault }: Reader,
  ids: readonly string[],
  atHand?: AtHand,
): Promise<StoredObject[]> {
  const objects: StoredObject[] = [];
  for await (const chunk of pausedChunksOf(ids)) {
    const rows = await db
      .selectFrom("objects")
      .select([...HEAD_COLUMNS, "sealed_manifest", "sealed_previous", "previous_hash", "finished_hash", "result_hash"])
      .select(["tracked_uid", "deployer"])
      .where("id", "in", chunk)
      .execute();
    await mapInSlices(rows, (row) => {
      const { sealed_previous: sealed, previous_hash: hash } = row;
      const manifest = atHand?.get(row.manifest_hash) ?? (vault.unseal(row.sealed_manifest) as KubeObject);
      const earlier = hash === row.manifest_hash ? manifest : sealed !== null && (vault.unseal(sealed) as KubeObject);
      const previous = hash !== null && earlier ? { hash, manifest: earlier } : null;
      const { finished_hash: finishedHash, tracked_uid: trackedUid, result_hash: resultHash } = row;
      const deployer = row.deployer === null ? null : (JSON.parse(row.deployer) as Deployer);
      objects.push({ manifest, previous, deployer, finishedHash, trackedUid, resultHash, ...headOf(row) });
    });
  }
  return objects;
}

/** Every manifest is encrypted, since Secrets are not the only objects that hold credentials. */
export function newObject(
  vault: Vault,
  source: StoredSource,
  { id, ref, claim, manifest, hash, hook, file = null }: ObjectHead & Desired & { file?: string | null },
): NewObject {
  const { apiVersion, kind, name } = ref;
  const namespace = ref.namespace ?? "";
  const { from, applied } = provenanceOf(manifest);
  return {
    id,
    source: source.name,
    cluster: source.cluster,
    api_group: groupOf(apiVersion),
    api_version: apiVersion,
    kind,
    namespace,
    name,
    search: `${kind} ${namespace && `${namespace}/`}${name}`.toLowerCase(),
    // A name may be of any length until the API server has judged it, and a cursor has to fit in a URL.
    sort_key: `${`${namespace} ${kind} ${name}`.slice(0, 400)} ${id}`,
    claim,
    hook,
    verdict: "unknown",
    summary: NOT_PLANNED,
    file,
    note: noteOf(manifest),
    derived_from: from ? printJson({ id: objectIdOf(source, from), ...from }) : null,
    evidence: applied?.evidence ?? null,
    planned_at: new Date().toISOString(),
    manifest_hash: hash,
    plan: EMPTY_PLAN,
    sealed_manifest: vault.seal(manifest),
  };
}

/** An object that already has a row keeps its plan and its previous state until it is planned again. */
export async function saveObjects(
  transaction: Transaction,
  source: string,
  revisionId: string,
  { saved, droppedIds }: { saved: readonly NewObject[]; droppedIds: readonly string[] },
): Promise<void> {
  const { db, changed } = transaction;
  const submitted = [...saved.map(({ id }) => id), ...droppedIds];
  await forgetSettledSubmissions(transaction, submitted);
  for await (const chunk of pausedChunksOf(droppedIds)) {
    await db.updateTable("objects").set({ claim: null, result_hash: null }).where("id", "in", chunk).execute();
  }
  for await (const chunk of pausedChunksOf(saved, ROWS_AN_INSERT)) {
    await db
      .insertInto("objects")
      .values(chunk.map((row) => ({ revision_id: revisionId, ...row })))
      .onConflict((conflict) =>
        conflict.column("id").doUpdateSet((row) => ({
          api_version: row.ref("excluded.api_version"),
          claim: row.ref("excluded.claim"),
          note: row.ref("excluded.note"),
          derived_from: row.ref("excluded.derived_from"),
          evidence: row.ref("excluded.evidence"),
          manifest_hash: row.ref("excluded.manifest_hash"),
          sealed_manifest: row.ref("excluded.sealed_manifest"),
          sealed_previous: row
            .case()
            .when("objects.previous_hash", "=", row.ref("objects.manifest_hash"))
            .then(row.ref("objects.sealed_manifest"))
            .else(row.ref("objects.sealed_previous"))
            .end(),
          result_hash: null,
          orphaned_at: null,
        })),
      )
      .execute();
  }
  const behind = await db
    .selectFrom("objects")
    .select("id")
    .where("source", "=", source)
    .where("revision_id", "<>", revisionId)
    .execute();
  for await (const chunk of pausedChunksOf(behind.map(({ id }) => id)))
    await db.updateTable("objects").set({ revision_id: revisionId }).where("id", "in", chunk).execute();
  await addSubmissions(transaction, revisionId, submitted);
  changed.add("objects");
}

/** False, with nothing done, if the source has taken the object back. */
export async function removeDropped({ db, changed }: Transaction, id: string): Promise<boolean> {
  const removal = db.deleteFrom("objects").where("id", "=", id).where("claim", "is", null);
  changed.add("objects").add("sources");
  return (await removal.executeTakeFirstOrThrow()).numDeletedRows > 0n;
}

function noteOf(manifest: KubeObject): string | null {
  const note = textAt(manifest, ...NOTE);
  return note === undefined ? null : (textAt(maskFor([manifest])(NOTE, note))?.slice(0, LONGEST_NOTE) ?? null);
}

/** Puts a source behind every other that claims one of its objects, and has their plans stored again. */
export async function renewClaims({ db }: Transaction, source: string): Promise<void> {
  const held = db.updateTable("objects").where("source", "=", source).where("claim", "is not", null);
  await held.set({ claim: nextId(), result_hash: null }).execute();
}
