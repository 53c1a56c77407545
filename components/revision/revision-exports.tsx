import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Menu } from "@/components/ui/menu";

const FORMATS = [
  ["markdown", "Markdown, for a pull request"],
  ["json", "JSON"],
] as const;

export function RevisionExports({ id }: { id: string }): ReactNode {
  return (
    <Menu
      label={
        <>
          <Download />
          Export
        </>
      }
    >
      {FORMATS.map(([format, label]) => (
        <a key={format} href={`/api/v1/revisions/${id}/export?format=${format}`} download>
          {label}
        </a>
      ))}
    </Menu>
  );
}
