import type { Step } from "../model/records";
import { nextId } from "../store/ids";
import type { Alert } from "../store/outcomes";
import { getRevisionRow } from "../store/revisions";
import type { Reader } from "../store/store";
import type { Notice } from "./notice";
import { particularsOf } from "./particulars";

/** A step's own message may quote a value, so it stays on the page. */
const CAUSES: Record<Step["kind"], string> = {
  check: "its release may not be written",
  hook: "a hook failed, and what follows it is held back",
  write: "an object could not be written",
  health: "an object did not become healthy",
  cleanup: "a finished hook could not be deleted",
  record: "Helm's release record could not be stored",
};

/** Word of a revision that has failed, or that waits for a hook's approval. Null if it has moved on meanwhile. */
export async function noticeOfStop(
  reader: Reader,
  { revisionId, source, cluster }: Alert,
  origin: string,
): Promise<{ notice: Notice; isWrite: boolean } | null> {
  const { outcome, stoppedAt: step } = await getRevisionRow(reader, revisionId);
  if (!step) return null;
  const [hookId] = step.kind === "hook" ? step.reconciliationIds : [];
  const notice: Notice = {
    id: nextId(),
    ...(outcome === "failed"
      ? { event: "revision-failed", summary: `A revision has failed: ${CAUSES[step.kind]}.` }
      : { event: "hook-waiting", summary: "A hook waits for approval, and holds up its revision." }),
    at: new Date().toISOString(),
    cluster,
    source,
    impacts: [],
    ...(await particularsOf(reader, step.object ? [{ id: step.object.id, isDrift: false }] : [])),
    url: origin + (hookId ? `/reconciliations/${hookId}` : `/revisions/${revisionId}`),
  };
  return { notice, isWrite: step.kind === "write" && step.actions.includes("retry") };
}
