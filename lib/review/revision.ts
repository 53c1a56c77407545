import type { ReconciliationRow, Revision } from "../api/contract";
import { groupChanges } from "../report/group-changes";
import { findMembers } from "../store/reconciliations";
import { memberChanges } from "../store/revision-members";
import { getRevisionRow } from "../store/revisions";
import { withHealth, type LiveReader } from "./with-health";

/** With `asOf`, an id, it has only the members that had joined when that id was made. */
export async function getRevision(reader: LiveReader, id: string, asOf?: string): Promise<Revision> {
  const revision = await getRevisionRow(reader, id);
  const membership = { revisionId: id, asOf };
  const changes = await memberChanges(reader, membership);
  const rows = withoutReplaced((await findMembers(reader, membership)).filter((row) => changes.has(row.id)));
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
