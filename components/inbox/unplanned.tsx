import Link from "next/link";
import type { ReactNode } from "react";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { hrefOf } from "@/components/ui/href";
import { Notice, Notices } from "@/components/ui/notice";
import type { Overview } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";

const CAUSES = [
  ["invalid", "cannot be applied as written."],
  ["unknown", "could not be compared with the cluster."],
] as const;

/** These objects have nothing to approve, so an inbox without them would look better than things are. */
export function Unplanned({ verdicts, children }: Pick<Overview, "verdicts"> & { children: ReactNode }): ReactNode {
  return (
    <Notices>
      {CAUSES.filter(([verdict]) => verdicts[verdict] > 0).map(([verdict, cause]) => (
        <Notice
          key={verdict}
          tone="amber"
          icon={VERDICT_LOOKS[verdict].icon}
          title={
            <Link href={hrefOf("/objects", { verdict })} prefetch={false}>
              {plural(verdicts[verdict], `${verdict} object`)}
            </Link>
          }
        >
          {cause}
        </Notice>
      ))}
      {children}
    </Notices>
  );
}
