import type { Cluster } from "../cluster/cluster";
import { pathOf, type Resource } from "../cluster/resource";
import { groupBy } from "../manifest/group-by";
import { identityOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { equal, textAt, type Json } from "../manifest/json";
import { noting, replacedIn } from "../manifest/provenance";
import type { DiscoveredOrigin, ReleaseState, Unit } from "../model/records";
import { shapeOfKind, withoutUnknownFields } from "../plan";
import { decodeRecord, standingOf, type RecordedRelease, type RecordHead } from "../sources/helm-records";
import { placeOf, sameGroupVersion } from "../sources/placement";
import { listOf } from "../text/wording";
import { markingBorrowed } from "./borrowed";

/** A Helm release, as the labels of its records tell of it. */
export interface Release {
  unit: Required<Unit>;
  state: ReleaseState;
  /** The current record, and then each that came after it. Any of these may have been applied. */
  records: KubeObject[];
}

export interface Recorded {
  ref: ObjectRef;
  manifest: KubeObject;
}

export type ReadRelease =
  /** `namespace` is the one that it installs into, and `objects` are by their identity. */
  | {
      kind: "read";
      namespace: string;
      origin: Pick<DiscoveredOrigin, "action" | "release">;
      objects: Map<string, Recorded>;
      warnings: string[];
    }
  | Unread;

/** Only a `failed` read is worth trying again. */
type Unread = { kind: "damaged" | "forbidden" | "failed"; message: string };

const MANAGED_BY = ["metadata", "labels", "app.kubernetes.io/managed-by"];
const AT_WORK = /^(pending-|uninstalling$)/;
/** Twice Helm's default timeout. A Helm that was killed leaves its record pending until someone rolls back. */
const STALLED_MS = 600_000;

export function recordResource(kind: ReleaseState["kind"]): Resource {
  return { apiVersion: "v1", kind, plural: `${kind.toLowerCase()}s`, namespaced: true };
}

/** Those that are installed, or on their way in or out. */
export function releasesAmong(records: readonly KubeObject[]): Release[] {
  const nameOf = ({ metadata }: KubeObject): string => textAt(metadata, "labels", "name") ?? "";
  const groups = groupBy(records, (record) => `${refOf(record).namespace ?? ""}/${nameOf(record)}`);
  return [...groups.values()].flatMap((own): Release[] => {
    const standing = standingOf(own);
    if (!standing) return [];
    const { current, latest } = standing;
    const numberOf = ({ metadata }: KubeObject): number => Number(textAt(metadata, "labels", "version"));
    const head = ({ revision, status = "unknown" }: RecordHead): ReleaseState["latest"] => ({ revision, status });
    const record = latest.record as KubeObject;
    const [modified, created] = ["modifiedAt", "createdAt"].map((key) => textAt(record.metadata, "labels", key));
    const isStalled = AT_WORK.test(latest.status ?? "") && Date.now() - 1000 * Number(modified ?? created) > STALLED_MS;
    // A release that is removed and installed again has the same numbers.
    const uid = textAt(record.metadata, "uid");
    const stamp = [current.revision, latest.revision, isStalled ? "stalled" : latest.status, uid].join(" ");
    const kind = record.kind === "Secret" ? "Secret" : "ConfigMap";
    return [
      {
        unit: { kind: "release", name: nameOf(record), namespace: refOf(record).namespace ?? "" },
        state: { kind, current: head(current), latest: head(latest), stamp, ...(isStalled && { isStalled }) },
        records: own.filter((each) => numberOf(each) >= current.revision).sort((a, b) => numberOf(a) - numberOf(b)),
      },
    ];
  });
}

export function isAtWork({ latest, isStalled }: ReleaseState): boolean {
  return AT_WORK.test(latest.status) && !isStalled;
}

/** Says so if the release has failed or is pending. */
export function whyUnsound(state: ReleaseState): string | null {
  const { revision, status } = state.latest;
  if (status === "deployed") return null;
  const how = status === "failed" ? "failed" : `is ${status}`;
  return `Revision ${revision} of this release ${how}, so it may be partly applied.`;
}

/** An object is compared with its manifest only if all of the release's `records` agree on that. */
export async function readRelease(cluster: Cluster, { unit, state, records }: Release): Promise<ReadRelease> {
  const decoded: (RecordedRelease | null)[] = [];
  for (const record of records) {
    const reply =
      "data" in record
        ? ({ kind: "success", body: record } as const)
        : await cluster.get(pathOf(recordResource(state.kind), refOf(record)));
    if (reply.kind === "failure")
      return reply.code === 403
        ? { kind: "forbidden", message: "Its Helm record may not be read." }
        : { kind: "failed", message: `Its Helm record could not be read. ${reply.message}` };
    decoded.push(await decodeRecord(state.kind, reply.body));
  }
  const [current] = decoded;
  if (!current) return { kind: "damaged", message: "Its Helm record is damaged, or too large to read." };

  const namespace = textAt(current.release, "namespace") || unit.namespace;
  const unserved = new Set<string>();
  const versions: Map<string, Recorded>[] = [];
  for (const record of decoded) versions.push(await placed(cluster, record?.objects ?? [], namespace, unserved));
  const uncertain = whyUnsound(state);
  const objects = new Map(versions.toReversed().flatMap((version) => [...version]));
  if (uncertain !== null)
    for (const [identity, { ref, manifest }] of objects) {
      const others = versions.map((version) => version.get(identity)?.manifest);
      const isInAll = state.current.status === "deployed" && !others.includes(undefined);
      if (isInAll && others.every((other) => equal(other, manifest))) continue;
      objects.set(identity, { ref, manifest: doubted(isInAll ? manifest : stubOf(ref), uncertain, isInAll) });
    }
  const warnings = unserved.size > 0 ? [`The cluster no longer serves ${listOf([...unserved])}, so it has none.`] : [];
  return { kind: "read", namespace, origin: originOf(state, decoded.at(-1)?.release ?? null), objects, warnings };
}

/** As Helm sent them, and as the API server took them. */
async function placed(
  cluster: Cluster,
  manifests: readonly KubeObject[],
  namespace: string,
  unserved: Set<string>,
): Promise<Map<string, Recorded>> {
  const objects = new Map<string, Recorded>();
  const marked = markingBorrowed(manifests);
  for (const [first, ...others] of groupBy(manifests, ({ apiVersion, kind }) => `${apiVersion} ${kind}`).values()) {
    let resolution = await cluster.resolve(first);
    const moved = resolution.kind === "unserved" && sameGroupVersion(first, resolution.alternatives);
    if (moved) resolution = await cluster.resolve({ apiVersion: moved, kind: first.kind });
    if (resolution.kind === "unserved") {
      unserved.add(`${first.kind} as ${first.apiVersion}`);
      continue;
    }
    const { namespaced = true, openApi = null } = resolution.kind === "served" ? resolution : {};
    for (const given of [first, ...others]) {
      const ref = { ...placeOf(given, namespace, namespaced), apiVersion: moved || given.apiVersion };
      const manifest = moved
        ? doubted(stubOf(ref), `It was applied as ${given.apiVersion}, which the cluster no longer serves.`, false)
        : noting(marked(asHelmSends(withoutUnknownFields(given, shapeOfKind(openApi, given)))), {
            applied: { evidence: "helm-record" },
          });
      objects.set(identityOf(ref), { ref, manifest });
    }
  }
  return objects;
}

/** Helm overwrites this label, whatever the chart says. */
function asHelmSends(manifest: KubeObject): KubeObject {
  return (textAt(manifest, ...MANAGED_BY) ?? "Helm") === "Helm" ? manifest : replacedIn(manifest, MANAGED_BY, "Helm");
}

function stubOf({ apiVersion, kind, namespace, name }: ObjectRef): KubeObject {
  return { apiVersion, kind, metadata: { name, ...(namespace !== null && { namespace }) } };
}

function doubted(manifest: KubeObject, uncertain: string, mustExist: boolean): KubeObject {
  return noting(manifest, { applied: { evidence: "managed-fields", uncertain, ...(mustExist && { mustExist }) } });
}

function originOf({ latest }: ReleaseState, release: Json): Pick<DiscoveredOrigin, "action" | "release"> {
  // Only its description tells a rollback from an upgrade. That may quote values, so it is not kept.
  const isRollback = textAt(release, "info", "description")?.startsWith("Rollback to ");
  const chart = ["name", "version"].map((key) => textAt(release, "chart", "metadata", key) ?? "unknown").join("-");
  const action = isRollback ? "rollback" : latest.revision === 1 ? "install" : "upgrade";
  return { action, release: { ...latest, chart } };
}
