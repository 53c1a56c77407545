import type { ReconciliationRow, Revision } from "../api/contract";
import { groupChanges } from "../report/group-changes";
import { findReconciliations } from "../store/reconciliations";
import { memberChanges } from "../store/revision-members";
import { getRevisionRow } from "../store/revisions";
import { withHealth, type LiveReader } from "./with-health";

/** `includes` picks members by id, before any is grouped or gives way to another. */
export async function getRevision(
  reader: LiveReader,
  id: string,
  includes: (memberId: string) => boolean = () => true,
): Promise<Revision> {
  const revision = await getRevisionRow(reader, id);
  const changes = await memberChanges(reader, id);
  const rows = withoutReplaced(await findReconciliations(reader, [...changes.keys()].filter(includes)));
  const members = rows.flatMap(({ id, object }) => {
    const change = changes.get(id);
    return change ? [{ id, object, change }] : [];
  });
  return { ...revision, ...groupChanges(members), reconciliations: await withHealth(reader, rows) };
}

/**
 * Takes members oldest first. One that ended unwritten gives way to a later one for its object. If that one belongs
 * only to a later revision it is not here, so no page offers a change that its own revision did not ask for.
 */
function withoutReplaced(rows: ReconciliationRow[]): ReconciliationRow[] {
  const latest = new Map(rows.map((row) => [row.object.id, row]));
  return rows.filter((row) => row.state === "applied" || latest.get(row.object.id) === row);
}
