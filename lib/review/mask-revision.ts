import { createHash } from "node:crypto";
import type { ObjectRow, ReconciliationRow, Revision } from "../api/contract";
import { isApiError } from "../api/error";
import { remembering } from "../manifest/remembering";
import { MAX_UNPLANNED } from "../report/export-markdown";
import { changeOf, groupChanges, type ChangeSummary } from "../report/group-changes";
import { maskSummarised } from "../report/mask-plan";
import { getObject } from "../store/objects";
import { frozenPlans } from "../store/revision-members";
import type { Reader } from "../store/store";

type Masked = Pick<ReconciliationRow, "summary" | "impacts"> & { change: ChangeSummary };

/** By reconciliation. Its plan is frozen, and each open page of a link asks again every few seconds. */
const slotOf = remembering(20_000, (): { masked?: Masked } => ({}));

const hash = (text: string): string => createHash("sha256").update(text).digest("base64url");

/**
 * A revision for people who are not signed in. The stored groups and summaries quote values, so they are made anew from
 * masked plans. Of the unplanned objects only the names and verdicts are left; `maskUnplanned` has their reasons.
 */
export async function maskRevision(reader: Reader, revision: Revision): Promise<Revision> {
  const slots = new Map(revision.reconciliations.map(({ id }) => [id, slotOf(id)]));
  const missing = [...slots].flatMap(([id, { masked }]) => (masked ? [] : [id]));
  for await (const frozen of frozenPlans(reader, missing)) {
    const { summary, plan } = maskSummarised(frozen);
    const slot = slots.get(frozen.id) ?? {};
    slot.masked = { summary, impacts: plan.impacts, change: changeOf(plan, hash) };
  }
  const members = revision.reconciliations.flatMap((row) => {
    const masked = slots.get(row.id)?.masked;
    return masked ? [{ row, ...masked }] : [];
  });
  return {
    ...revision,
    ...groupChanges(members.map(({ row: { id, object }, change }) => ({ id, object, change }))),
    reconciliations: members.map(({ row, summary, impacts }) => ({
      ...row,
      summary,
      impacts,
      message: null,
      object: unexplained(row.object),
    })),
    unplanned: revision.unplanned.map(unexplained),
  };
}

/** A reason may quote a value, and only the object's plan says which are credentials. Without that plan, none is given. */
export function maskUnplanned(reader: Reader, { unplanned }: Revision): Promise<ObjectRow[]> {
  const masked = unplanned.map(async (row, index) => {
    if (index >= MAX_UNPLANNED) return unexplained(row);
    try {
      const object = await getObject(reader, row.id);
      const isSame = object.summary === row.summary && object.revisionId === row.revisionId;
      return isSame ? { ...unexplained(row), summary: maskSummarised(object).summary } : unexplained(row);
    } catch (error) {
      if (isApiError(error) && error.problem.code === "not-found") return unexplained(row);
      throw error;
    }
  });
  return Promise.all(masked);
}

function unexplained(object: ObjectRow): ObjectRow {
  return { ...object, summary: "The review page says why.", note: null };
}
