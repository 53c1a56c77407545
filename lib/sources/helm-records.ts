import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { KubeObject } from "../manifest/identity";
import { isObject, textAt, type Json, type JsonObject } from "../manifest/json";
import { parseJson } from "../manifest/json-text";
import { MAX_BYTES } from "../manifest/limits/limits";
import { manifestsOf } from "./render/inputs";

/** Helm keeps a record for each revision of a release, in Secrets unless it was told to use ConfigMaps. */
export const RECORD_KINDS = ["Secret", "ConfigMap"] as const;
export type RecordKind = (typeof RECORD_KINDS)[number];

/** What a record's metadata says, so a list of metadata is enough to get it. */
export interface RecordHead {
  revision: number;
  status: string | undefined;
  record: Json;
}

export interface Standing {
  latest: RecordHead;
  /** The highest that is deployed. With none, Helm builds on the latest. */
  current: RecordHead;
}

/** One release's records, the latest first. */
export function headsOf(records: readonly Json[]): RecordHead[] {
  return records
    .map((record) => ({
      revision: Number(textAt(record, "metadata", "labels", "version")),
      status: textAt(record, "metadata", "labels", "status"),
      record,
    }))
    .filter(({ revision }) => Number.isSafeInteger(revision))
    .sort((a, b) => b.revision - a.revision);
}

/** Where one release stands, by all its records. Null if it is not installed. */
export function standingOf(records: readonly Json[]): Standing | null {
  const heads = headsOf(records);
  const [latest] = heads;
  if (!latest || latest.status === "uninstalled") return null;
  return { latest, current: heads.find(({ status }) => status === "deployed") ?? latest };
}

/** A decoded record. It holds Secrets in clear. */
export interface RecordedRelease {
  release: JsonObject;
  /** Those of its manifest, which has no hooks, nothing from `crds/`, and no default namespace. */
  objects: KubeObject[];
}

/** Null if the record is damaged or too large. The cause is not told, since the parser would quote the Secrets in it. */
export async function decodeRecord(kind: RecordKind, record: Json): Promise<RecordedRelease | null> {
  const stored = textAt(record, "data", "release") ?? "";
  const packed = Buffer.from(kind === "Secret" ? Buffer.from(stored, "base64").toString() : stored, "base64");
  try {
    // Helm also reads a record that is not compressed.
    const isPlain = packed.toString("utf8", 0, 1) === "{";
    const bytes = isPlain ? packed : await promisify(gunzip)(packed, { maxOutputLength: MAX_BYTES });
    const release = parseJson(bytes.toString());
    if (!isObject(release)) return null;
    const manifests = await manifestsOf(textAt(release, "manifest") ?? "");
    return { release, objects: manifests.map(({ object }) => object) };
  } catch {
    return null;
  }
}

/** Helm keeps ten records unless it is told otherwise. */
const MAX_ROLLBACKS = 10;

/**
 * The objects of the last manifest that a release was given, by all its records. A rollback gives it none: it moves the
 * cluster away from that manifest. Empty if the release is not installed, or that record is damaged.
 */
export async function intendedObjects(kind: RecordKind, records: readonly Json[]): Promise<KubeObject[]> {
  const standing = standingOf(records);
  if (!standing) return [];
  let wasRolledBack = false;
  for (const { record, revision } of headsOf(records).slice(0, MAX_ROLLBACKS)) {
    const decoded = await decodeRecord(kind, record);
    // A record has no other sign of the operation that made it.
    if (textAt(decoded?.release, "info", "description")?.startsWith("Rollback ")) wasRolledBack = true;
    else if (wasRolledBack || revision <= standing.current.revision) return decoded?.objects ?? [];
  }
  return [];
}
