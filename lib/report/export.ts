import { printJson } from "../manifest/json-text";
import { holdsMask } from "../manifest/secret";
import { commandOf, whyNoPatch, type Exported } from "./export-command";
import { reconciliationMarkdown, type ExportedReconciliation } from "./export-markdown";

export const EXPORT_FILES = {
  patch: { ending: "patch.json", type: "application/json-patch+json" },
  json: { ending: "plan.json", type: "application/json" },
  markdown: { ending: "md", type: "text/markdown" },
  kubectl: { ending: "sh", type: "text/x-shellscript" },
} as const;
export type ExportFormat = keyof typeof EXPORT_FILES;

/** `url` is the reconciliation's page, which the Markdown links to. */
export function exportOf(reconciliation: ExportedReconciliation, format: ExportFormat, url: string): Exported {
  const { plan } = reconciliation;
  if (reconciliation.object.requester && (format === "patch" || format === "kubectl"))
    return { kind: "refused", reason: "Only its requester can make this write. Anyone else's would be held anew." };
  switch (format) {
    case "patch": {
      const text = `${printJson(plan.patch, 2)}\n`;
      const masked = "A Secret's values are masked, so this patch would write the masks.";
      const reason = holdsMask(text) ? masked : whyNoPatch(plan);
      return reason === null ? { kind: "text", text } : { kind: "refused", reason };
    }
    case "json":
      return { kind: "text", text: `${printJson(plan, 2)}\n` };
    case "markdown":
      return { kind: "text", text: reconciliationMarkdown(reconciliation, url) };
    case "kubectl":
      return commandOf(plan);
  }
}
