import { entriesAt, type Json } from "../../manifest/json";
import { decodeRecord } from "../../sources/helm-records";
import { whyOutside } from "../../sources/reach";
import type { StoredSource } from "../../store/sources";
import type { Context } from "../context";
import type { Entry } from "../queue/entry";
import type { Clearance } from "../steps/release";
import { readRecords, type Records, type ReleaseName } from "./records";

const FLUX_RELEASE = /^helm\.toolkit\.fluxcd\.io\/name$/;
const UNDER_WAY = ["pending-install", "pending-upgrade", "pending-rollback", "uninstalling"];

const BY_FLUX = {
  kind: "refuse",
  reason:
    "Flux manages this Helm release, and would undo a revision that it did not make. " +
    "Make the change in its HelmRelease. Driftgate can still put drift back.",
} as const;

/** Whether a new revision of a Helm release may be written now. */
export async function clearanceOf(context: Context, source: StoredSource, release: ReleaseName): Promise<Clearance> {
  // Flux may keep its records in another namespace, so the objects are asked too.
  if (context.registry.inSource(source.name).some(isMarkedBy(FLUX_RELEASE))) return BY_FLUX;
  const records = await recordsWithinReach(context, source, release);
  if (records?.kind === "wait") return records;
  if (records?.kind !== "found") return { kind: "go" };
  const [latest] = records.heads;
  const recorded = latest && latest.status !== "uninstalled" && (await decodeRecord(records.storedIn, latest.record));
  if (recorded && recorded.objects.some(({ metadata }) => hasMark(metadata, FLUX_RELEASE))) return BY_FLUX;
  return whyBusy(records) ?? { kind: "go" };
}

export function reachesRecords({ confine }: StoredSource, { namespace }: ReleaseName): boolean {
  return whyOutside(confine, { apiVersion: "v1", kind: "Secret", namespace, name: "" }) === null;
}

export async function recordsWithinReach(
  { cluster }: Context,
  source: StoredSource,
  release: ReleaseName,
): Promise<Awaited<ReturnType<typeof readRecords>> | null> {
  return reachesRecords(source, release) ? readRecords(cluster.actingAs(source.serviceAccount), release) : null;
}

/** Only the latest record locks a release. */
export function whyBusy({ heads: [latest] }: Records): { kind: "wait"; reason: string } | null {
  if (!latest || !UNDER_WAY.includes(latest.status ?? "")) return null;
  const advice = "If that was interrupted, `helm rollback` ends it.";
  return {
    kind: "wait",
    reason: `Helm is at work on this release: its revision ${latest.revision} is ${latest.status}. ${advice}`,
  };
}

export function isMarkedBy(key: RegExp): (entry: Entry) => boolean {
  return ({ deployer, wanted }) => wanted.claim !== null && hasMark(deployer, key);
}

function hasMark(metadata: Json, mark: RegExp): boolean {
  return ["labels", "annotations"].some((map) => entriesAt(metadata, map).some(([key]) => mark.test(key)));
}
