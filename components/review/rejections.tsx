import { Ban } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Notice } from "@/components/ui/notice";
import type { ReconciliationRow, Rejection } from "@/lib/model/records";
import { listOf } from "@/lib/text/wording";

function whoRefused({ by, paths, identical }: Rejection): string {
  if (identical) return `${by} rejected this very change before`;
  return `${by} rejected ${paths.length > 0 ? `this change to ${listOf(paths, 3)}` : "a change like this"} before`;
}

/** In one line, for a row of a list. */
export function describeRejection(rejection: Rejection): string {
  return whoRefused(rejection) + (rejection.comment ? `: “${rejection.comment}”` : ".");
}

/** Who has refused what this reconciliation would write, and why. */
export function Rejections({ reconciliation: { rejections = [] } }: { reconciliation: ReconciliationRow }): ReactNode {
  return rejections.map((rejection) => (
    <Notice key={rejection.reconciliationId} tone="red" icon={Ban} title={`${whoRefused(rejection)}.`}>
      {rejection.comment && <q>{rejection.comment}</q>}{" "}
      <Link href={`/reconciliations/${rejection.reconciliationId}`} prefetch={false}>
        See that review
      </Link>{" "}
      · <Age at={rejection.at} />
    </Notice>
  ));
}
