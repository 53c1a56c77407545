import Link from "next/link";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { describeRef } from "@/lib/manifest/identity";
import type { DecisionKind, Identity, ReconciliationRow } from "@/lib/model/records";
import { needsConfirmation, whyNotFor } from "@/lib/model/why-not";

/** Why a batch cannot take this row, or null if it can. */
export function whyLeftOut(caller: Identity, decision: DecisionKind, row: ReconciliationRow): string | null {
  const isDestructive = decision === "approve" && needsConfirmation(row);
  const alone = `A ${row.verdict} destroys the object, so it is approved on its own, by typing its name.`;
  return whyNotFor(caller, decision, row) ?? (isDestructive ? alone : null);
}

export function LeftOut({ decision, rows }: { decision: DecisionKind; rows: ReconciliationRow[] }): ReactNode {
  const identity = useIdentity();
  const [shown, more] = useShown(rows, 3);
  return (
    <>
      {shown.map((row) => (
        <Notice
          key={row.id}
          tone={needsConfirmation(row) ? "red" : "amber"}
          title={`${describeRef(row.object)} is left out.`}
          action={
            <Link href={`/reconciliations/${row.successorId ?? row.id}`} prefetch={false}>
              {row.successorId ? "Review the new plan" : "Review it"}
            </Link>
          }
        >
          {whyLeftOut(identity, decision, row)}
        </Notice>
      ))}
      <ShowMore {...more} what="that are left out" />
    </>
  );
}
