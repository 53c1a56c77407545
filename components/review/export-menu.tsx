import { ChevronDown, Download } from "lucide-react";
import { useId, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import type { Reconciliation } from "@/lib/model/records";
import { exportOf, type ExportFormat } from "@/lib/report/export";
import styles from "./export-menu.module.css";

const FORMS: { format: ExportFormat; name: string; hint: string }[] = [
  { format: "markdown", name: "Markdown summary", hint: "For a pull request." },
  {
    format: "kubectl",
    name: "kubectl command",
    hint: "Writes with no approval, and fails if these fields have moved since.",
  },
  { format: "patch", name: "JSON Patch", hint: "The operations alone, with no guards." },
  { format: "json", name: "Plan as JSON", hint: "Every field, with its class and reason." },
];

export function ExportMenu({ reconciliation }: { reconciliation: Reconciliation }): ReactNode {
  const [open, setOpen] = useState(false);
  const id = useId();
  const opener = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);

  // A popover closes by itself, on Escape or a click elsewhere, but not every browser can anchor one.
  useLayoutEffect(() => {
    const box = opener.current?.getBoundingClientRect();
    if (open && box) menu.current?.style.setProperty("top", `${box.bottom + scrollY + 4}px`);
  }, [open]);

  return (
    <>
      <Button ref={opener} variant="quiet" popoverTarget={id}>
        <Download />
        Export
        <ChevronDown />
      </Button>
      <div
        ref={menu}
        id={id}
        popover="auto"
        className={styles.menu}
        onBeforeToggle={({ newState }) => setOpen(newState === "open")}
      >
        {open && (
          <ul aria-label="Exports">
            {FORMS.map((form) => (
              <Form key={form.format} reconciliation={reconciliation} {...form} />
            ))}
          </ul>
        )}
      </div>
    </>
  );
}

function Form({
  reconciliation,
  format,
  name,
  hint,
}: { reconciliation: Reconciliation } & (typeof FORMS)[0]): ReactNode {
  const exported = useMemo(
    () => exportOf(reconciliation, format, location.origin + location.pathname),
    [reconciliation, format],
  );
  return (
    <li data-refused={exported.kind === "refused"}>
      <p>
        <b>{name}</b> {exported.kind === "refused" ? `Not available. ${exported.reason}` : hint}
      </p>
      {exported.kind === "text" && (
        <>
          <CopyButton label="Copy" textOf={() => exported.text} />
          <a href={`/api/v1/reconciliations/${reconciliation.id}/export?format=${format}`} download>
            Download
          </a>
        </>
      )}
    </li>
  );
}
