import type { Reconciliation, ReconciliationFormat, Revision, RevisionFormat } from "../api/contract";
import { ApiError } from "../api/error";
import type { Download } from "../api/facade";
import { printJson } from "../manifest/json-text";
import { EXPORT_FILES, exportOf } from "../report/export";
import { revisionMarkdown } from "../report/export-markdown";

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

export function revisionFile(revision: Revision, format: RevisionFormat, origin: string): Download {
  const { id, source } = revision;
  const { type } = EXPORT_FILES[format];
  return format === "json"
    ? { name: `${source}-${id}.json`, type, text: `${printJson(revision, 2)}\n` }
    : { name: `${source}-${id}.md`, type, text: revisionMarkdown(revision, `${origin}/revisions/${id}`) };
}
