import { EyeOff, OctagonAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { RevisionFlag } from "@/lib/model/records";

export function Flags({ flags }: { flags: RevisionFlag[] }): ReactNode {
  const cautions = flags.filter(({ kind }) => kind === "cannot-undo");
  const hidden = flags.find(({ kind }) => kind === "hidden-by-rule");
  const unread = flags.find(({ kind }) => kind === "secret-unread");
  const accidents = flags.filter((flag) => flag !== hidden && flag !== unread && !cautions.includes(flag));
  return (
    <>
      {accidents.length > 0 && (
        <Notice tone="red" icon={OctagonAlert} title={accidents.map(({ message }) => message).join(" ")}>
          If that was not meant, check the source’s path and how it is rendered.
        </Notice>
      )}
      {cautions.length > 0 && (
        <Notice tone="amber" title="This rollback cannot undo everything.">
          {cautions.map(({ message }) => message).join(" ")}
        </Notice>
      )}
      {unread && (
        <Notice tone="amber" title="The merge may render otherwise.">
          {unread.message}
        </Notice>
      )}
      {hidden && (
        <Notice tone="amber" icon={EyeOff} title="Hidden by a rule.">
          {hidden.message}
        </Notice>
      )}
    </>
  );
}
