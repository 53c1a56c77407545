import { Undo2 } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Source } from "@/lib/model/records";
import { isPushed } from "@/lib/model/source-types";

/** What a source that is rolled back is behind. */
export function describeBehind(source: Source): string {
  if (isPushed(source)) return "behind its last push";
  return source.type === "directory" ? "behind its folder" : "behind its repository";
}

export function RolledBack({ source }: { source: Source }): ReactNode {
  if (source.rolledBackTo === undefined) return null;
  return (
    <Notice
      tone="amber"
      icon={Undo2}
      title={`This source is rolled back, so it is ${describeBehind(source)}.`}
      action={
        <Link href={`/revisions/${source.rolledBackTo}`} prefetch={false}>
          See the revision that it went back to
        </Link>
      }
    >
      That holds until its own objects next change.
    </Notice>
  );
}
