import { OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { RevisionFlag } from "@/lib/model/records";

export function Flags({ flags }: { flags: RevisionFlag[] }): ReactNode {
  if (flags.length === 0) return null;
  return (
    <Notice tone="red" icon={OctagonAlert} title={flags.map(({ message }) => message).join(" ")}>
      If that was not meant, check the source’s path and how it is rendered.
    </Notice>
  );
}
