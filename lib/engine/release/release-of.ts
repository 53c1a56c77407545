import type { ReleaseOperation } from "../../kinds/hooks";
import { standingOf } from "../../sources/helm-records";
import { releaseOf as storedRelease } from "../../store/releases";
import { originOf } from "../../store/revisions";
import { NO_RELEASE, type Release, type ReleaseOf } from "../steps/release";
import { clearanceOf, recordsWithinReach } from "./clearance";
import { driftAmong } from "./recorded-drift";
import { writeRecord } from "./write-record";

/** What the steps of a revision owe to Helm, if the revision is a chart's. */
export const releaseOf: ReleaseOf = async (context, source, revisionId): Promise<Release> => {
  const release = await storedRelease(context.store, revisionId);
  const isRollback = (await originOf(context.store, revisionId)).type === "rollback";
  async function operation(): Promise<ReleaseOperation | null> {
    if (isRollback) return "rollback";
    const records = release && (await recordsWithinReach(context, source, release));
    return records?.kind === "found" && standingOf(records.heads.map(({ record }) => record)) ? "upgrade" : null;
  }
  if (!release?.writesRecord) return { ...NO_RELEASE, operation };
  return {
    operation,
    driftAmong: (changes) => driftAmong(context, source, release, changes),
    check: () => clearanceOf(context, source, release),
    record: (done) => writeRecord(context, { ...release, source, revisionId, operation: done }),
  };
};
