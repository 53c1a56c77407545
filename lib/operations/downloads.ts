import type { Download } from "../api/facade";
import { printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import type { AuditFilter, Reconciliation, ReconciliationFormat, Revision, RevisionFormat } from "../model/records";
import { EXPORT_FILES, exportOf } from "../report/export";
import { revisionMarkdown } from "../report/export-markdown";
import { maskRevision, maskUnplanned } from "../review/shares";
import { listAudit } from "../store/audit-list";
import type { Reader } from "../store/store";

export function reconciliationFile(
  reconciliation: Reconciliation,
  format: ReconciliationFormat,
  origin: string,
): Download {
  const { id, object } = reconciliation;
  const exported = exportOf(reconciliation, format, `${origin}/reconciliations/${id}`);
  if (exported.kind === "refused") throw new ApiError("not-exportable", exported.reason);
  const { ending, type } = EXPORT_FILES[format];
  return { name: `${object.kind.toLowerCase()}-${object.name}.${ending}`, type, text: exported.text };
}

export async function revisionFile(
  reader: Reader,
  revision: Revision,
  format: RevisionFormat,
  origin: string,
): Promise<Download> {
  const { id, source } = revision;
  const { type } = EXPORT_FILES[format];
  if (format === "json") return { name: `${source}-${id}.json`, type, text: `${printJson(revision, 2)}\n` };
  const masked = { ...(await maskRevision(reader, revision)), unplanned: await maskUnplanned(reader, revision) };
  return { name: `${source}-${id}.md`, type, text: revisionMarkdown(masked, `${origin}/revisions/${id}`) };
}

/** JSON Lines, oldest first. A page is read only when the client has taken the one before. */
export function auditFile(reader: Reader, filter: AuditFilter): Download {
  let cursor: string | undefined;
  const text = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { items, nextCursor } = await listAudit(reader, { ...filter, cursor, limit: 1000 }, { order: "asc" });
      controller.enqueue(Buffer.from(items.map((entry) => `${JSON.stringify(entry)}\n`).join("")));
      if (nextCursor === null) controller.close();
      else cursor = nextCursor;
    },
  });
  return { name: "driftgate-audit.jsonl", type: "application/jsonl", text };
}
