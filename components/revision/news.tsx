import { History } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { describeRef } from "@/lib/manifest/identity";
import type { ReconciliationRow, Revision } from "@/lib/model/records";
import { listOf, plural } from "@/lib/text/wording";

interface Props {
  live: Revision;
  unseen: ReconciliationRow[];
  onCatchUp: () => void;
}

/** Offers what has come since the page opened, which never replaces anything by itself. */
export function News({ live, unseen, onCatchUp }: Props): ReactNode {
  const names = unseen.map(({ object }) => describeRef(object));
  return (
    <>
      {!live.current && (
        <Notice
          tone="amber"
          icon={History}
          role="alert"
          title={live.currentId ? `${live.source} has a newer revision.` : "This source has been deleted."}
          action={
            live.currentId && (
              <Link href={`/revisions/${live.currentId}`} prefetch={false}>
                Review the newer revision
              </Link>
            )
          }
        >
          This page still shows the old one.
        </Notice>
      )}
      {unseen.length > 0 && (
        <Notice
          tone="amber"
          icon={History}
          role="alert"
          title={`${plural(unseen.length, "new plan")} since this page opened:`}
          action={<Button onClick={onCatchUp}>Show the current plans</Button>}
        >
          {listOf(names, 3)}. No decision here covers {unseen.length === 1 ? "it" : "them"}.
        </Notice>
      )}
    </>
  );
}
