import type { ReleaseOperation } from "../../kinds/hooks";
import { DEPLOYER_MARKS } from "../../kinds/managers";
import { entriesAt, objectOf, textAt, type JsonObject } from "../../manifest/json";
import { HISTORY_LIMIT, packRelease, recordedManifest, WRITTEN_FOR } from "../../sources/helm-record-form";
import { decodeRecord, standingOf, type RecordedRelease } from "../../sources/helm-records";
import { appendAudit } from "../../store/audit";
import { loadRelease, type ReleaseContents } from "../../store/releases";
import { findSource, type StoredSource } from "../../store/sources";
import type { Context } from "../context";
import type { Performed } from "../steps/release";
import { isMarkedBy, reachesRecords, whyBusy } from "./clearance";
import { leftBehind, objectsAsWritten } from "./recorded-objects";
import {
  historyLimitOf,
  obstacleIn,
  readRecords,
  retire,
  type Obstacle,
  type Records,
  type ReleaseName,
} from "./records";

interface Job extends ReleaseName {
  source: StoredSource;
  revisionId: string;
  operation: ReleaseOperation;
}

const DESCRIPTIONS = { install: "Installed", upgrade: "Upgraded", rollback: "Rolled back" };
const SYSTEM_LABELS = ["name", "owner", "status", "version", "createdAt", "modifiedAt"];

/**
 * Stores Helm's record of a revision that has been written, and retires the earlier ones. The record names its revision,
 * so after a crash this finishes the rest, and stores no second one.
 */
export async function writeRecord(context: Context, job: Job): Promise<Performed> {
  const { source, revisionId } = job;
  if (!reachesRecords(source, job))
    return { kind: "done", message: "No record was written, since the source's `confine` leaves out Helm's Secrets." };
  const cluster = context.cluster.actingAs(source.serviceAccount);
  const records = await readRecords(cluster, job);
  if (records.kind !== "found") return records;
  const { heads } = records;

  const own = heads.find(({ record }) => textAt(record, "metadata", "annotations", WRITTEN_FOR) === revisionId);
  const revision = own?.revision ?? (heads[0]?.revision ?? 0) + 1;
  const limit = Number(textAt(own?.record, "metadata", "annotations", HISTORY_LIMIT)) || historyLimitOf(records);
  if (!own) {
    // Argo CD renders a chart as an install each time, and would differ from Driftgate if there were a record.
    if (heads.length === 0 && context.registry.inSource(source.name).some(isMarkedBy(DEPLOYER_MARKS.argo.key)))
      return { kind: "done", message: "No record was written, since Argo CD deploys this chart, and keeps none." };
    const obstacle = whyBusy(records) ?? (await create(context, job, records, { revision, limit }));
    if (obstacle) return obstacle;
    const summary = `Stored Helm's record of ${job.name} as revision ${revision}`;
    await context.store.batched((transaction) =>
      appendAudit(transaction, { type: "recorded", source: source.name, revisionId, summary }),
    );
  }
  const earlier = { ...records, heads: heads.filter((head) => head.revision < revision) };
  return (await retire(cluster, earlier, limit)) ?? { kind: "done", message: `Helm lists it as revision ${revision}.` };
}

async function create(
  context: Context,
  job: Job,
  { storedIn, heads }: Records,
  { revision, limit }: { revision: number; limit: number },
): Promise<Obstacle | null> {
  const { source, revisionId, name, namespace } = job;
  const cluster = context.cluster.actingAs(source.serviceAccount);
  const current = standingOf(heads.map(({ record }) => record))?.current.record;
  const before = current === undefined ? null : await decodeRecord(storedIn, current);
  const contents = (await loadRelease(context.store, revisionId))?.contents;
  const written = await objectsAsWritten(context, source);
  if (!Array.isArray(written)) return written;
  const left = await leftBehind(context, cluster, job, before?.objects ?? [], written);
  if (!Array.isArray(left)) return left;
  if (!contents || (await findSource(context.store, source.name))?.revisionId !== revisionId)
    return { kind: "wait", reason: "The source has changed." };

  const manifest = recordedManifest(written, left, contents);
  const labels = [
    ...entriesAt(current, "metadata", "labels").filter(([key]) => !SYSTEM_LABELS.includes(key)),
    ...Object.entries({ name, owner: "helm", status: "deployed", version: String(revision) }),
  ];
  const record = {
    apiVersion: "v1",
    kind: storedIn,
    metadata: {
      name: `sh.helm.release.v1.${name}.v${revision}`,
      namespace,
      labels: objectOf(labels),
      annotations: { [WRITTEN_FOR]: revisionId, [HISTORY_LIMIT]: String(limit) },
    },
    ...(storedIn === "Secret" && { type: "helm.sh/release.v1" }),
    data: { release: await packRelease(storedIn, releaseFor(job, contents, before, { manifest, version: revision })) },
  };
  return obstacleIn(await cluster.create(record, { dryRun: false }), "Helm's record could not be written");
}

function releaseFor(
  { name, namespace, operation, revisionId }: Job,
  { chart, config, hooks, notes }: ReleaseContents,
  before: RecordedRelease | null,
  own: { manifest: string; version: number },
): JsonObject {
  const now = new Date().toISOString();
  const info = {
    first_deployed: textAt(before?.release, "info", "first_deployed") || now,
    last_deployed: now,
    description: `${DESCRIPTIONS[operation]} by Driftgate (revision ${revisionId})`,
    status: "deployed",
    notes,
  };
  // Helm 4 goes on applying a release as it was last applied. Server-side, it would conflict with whoever made objects
  // that were there before the first record.
  const method = textAt(before?.release, "apply_method") ?? (operation === "install" ? "ssa" : "csa");
  return { name, namespace, info, chart, config, hooks, ...own, apply_method: method };
}
