"use client";

import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { DiffView } from "@/components/diff/diff-view";
import { hrefOf } from "@/components/ui/href";
import { visit } from "@/components/ui/query-link";
import type { Plan } from "@/lib/plan/plan";
import { Consequences } from "./consequences";
import { FieldList } from "./field-list";
import styles from "./plan-view.module.css";

/** Everything that a plan says. The chosen field lives in the address, as `?field=`. */
export function PlanView({ plan }: { plan: Plan }): ReactNode {
  const pathname = usePathname();
  const params = useSearchParams();
  const chosen = params.get("field");
  const hrefFor = (field: string): string => hrefOf(pathname, { ...Object.fromEntries(params), field });

  return (
    <>
      <div className={styles.consequences}>
        <Consequences plan={plan} />
      </div>
      <div className={styles.panes}>
        <FieldList plan={plan} chosen={chosen} hrefFor={hrefFor} />
        {(plan.observed ?? plan.desired) && (
          <DiffView plan={plan} chosen={chosen} onChoose={(path) => visit(hrefFor(path))} />
        )}
      </div>
    </>
  );
}
