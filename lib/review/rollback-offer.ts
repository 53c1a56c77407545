import type { Revision, RevisionOrigin, RevisionRow } from "../model/records";
import { whyNoRollback } from "../model/source-rights";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";
import { hasWayBack } from "../store/ways-back";

export const NOT_KEPT = "That revision's manifests are not kept, so there is no way back to it.";

/** Null where going back means nothing: from a revision that has not failed, or in a source that does not write. */
export async function rollbackFrom(reader: Reader, revision: RevisionRow): Promise<Revision["rollback"]> {
  const source = await findSource(reader, revision.source);
  if (!source || whyNoRollback(source) !== null || revision.current) return null;
  const { id, origin, createdBy, createdAt } = revision;
  return { to: { id, origin, createdBy, createdAt }, whyNot: (await hasWayBack(reader, id)) ? null : NOT_KEPT };
}
