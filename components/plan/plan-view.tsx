"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { useMemo, type ReactNode } from "react";
import { DiffView } from "@/components/diff/diff-view";
import { useKeys } from "@/components/keys/use-keys";
import { hrefOf, type SearchParams } from "@/components/ui/href";
import { replacedName, type Field, type Plan } from "@/lib/plan/types";
import { Notice } from "@/components/ui/notice";
import type { ReconciliationState } from "@/lib/model/records";
import { Consequences } from "./consequences";
import { fieldGroupsOf } from "./field-groups";
import { FieldList } from "./field-list";
import styles from "./plan-view.module.css";

/** The states in which a plan has ended unwritten. */
export const DROPPED: ReconciliationState[] = ["superseded", "resolved", "withdrawn"];

interface Props {
  plan: Plan;
  /** Whether the API server has checked the plan since it was made. */
  checked?: boolean;
  /** Whether the plan ended unwritten, or is only observed, and so threatens nobody's edit. */
  dropped?: boolean;
  /** Gives each drifted field a Keep button. */
  onKeep?: (field: Field) => void;
}

/** Everything that a plan says, with no need of a session. The address holds the choices, as `?field=` and `?view=`. */
export function PlanView({ plan, checked = false, dropped = false, onKeep }: Props): ReactNode {
  const pathname = usePathname();
  const params = useSearchParams();
  const chosen = params.get("field");
  const view = params.get("view");
  // The other views show what is sent, which is the new object whole.
  const shown = view === null ? (plan.replaces ?? plan) : plan;
  const groups = useMemo(() => fieldGroupsOf(shown, dropped), [shown, dropped]);
  const hrefWith = (change: SearchParams): string => hrefOf(pathname, { ...Object.fromEntries(params), ...change });

  function move(step: number): void {
    // From the address itself, which a held key changes faster than the page is drawn.
    const from = new URLSearchParams(location.search).get("field");
    const fields = groups.flatMap(({ members }) => members);
    const next = fields[fields.findIndex(({ path }) => path === from) + step];
    if (next) history.replaceState(null, "", hrefWith({ field: next.path }));
  }
  useKeys("Plan", [
    { keys: ["j"], label: "Next field", run: () => move(1), repeats: true },
    { keys: ["k"], label: "Previous field", run: () => move(-1), repeats: true },
  ]);

  return (
    <>
      <div className={styles.consequences}>
        <Consequences plan={plan} checked={checked} dropped={dropped} />
        {plan.replaces && (
          <Notice tone="blue" title="Its name follows its content.">
            It takes over from <code>{replacedName(plan)}</code>, so Desired compares it with that one.
          </Notice>
        )}
      </div>
      <div className={styles.panes}>
        <FieldList
          verdict={shown.verdict}
          groups={groups}
          chosen={chosen}
          hrefFor={(field) => hrefWith({ field })}
          onKeep={plan.observed ? onKeep : undefined}
        />
        {(plan.observed ?? plan.desired) && <DiffView plan={shown} view={view} chosen={chosen} hrefWith={hrefWith} />}
      </div>
    </>
  );
}
