import { useEffect, useMemo, useRef, type ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { QueryLink, visit } from "@/components/ui/query-link";
import { useMediaQuery } from "@/components/ui/use-media-query";
import type { Plan } from "@/lib/plan/types";
import { afterOf } from "./after";
import { DiffEditor } from "./diff-editor";
import styles from "./diff-view.module.css";
import { PatchView } from "./patch-view";

const TABS = [
  { name: "Desired", view: null },
  { name: "After", view: "after" },
  { name: "Patch", view: "patch" },
] as const;

interface Props {
  plan: Plan;
  view: string | null;
  chosen: string | null;
  hrefWith: (change: { view?: string | null; field?: string }) => string;
}

export function DiffView({ plan, view, chosen, hrefWith }: Props): ReactNode {
  const { name } = TABS.find((tab) => tab.view === view) ?? TABS[0];
  const { compared, hint } = useMemo(
    () => (name === "After" ? afterOf(plan) : { compared: plan, hint: plan.desired ? "as asked for" : "absent" }),
    [plan, name],
  );
  const narrow = useMediaQuery("(max-width: 960px)");
  const hasBoth = compared.observed !== null && compared.desired !== null;
  const signed = narrow && hasBoth;

  // On a narrow screen the diff is under the fields, out of sight. A page still opens on its consequences.
  const section = useRef<HTMLElement>(null);
  const revealed = useRef(chosen);
  useEffect(() => {
    if (narrow && chosen !== null && chosen !== revealed.current) section.current?.scrollIntoView({ block: "nearest" });
    revealed.current = chosen;
  }, [narrow, chosen]);

  useKeys(
    "Plan",
    TABS.map((tab, index) => ({
      keys: [String(index + 1)],
      label: `Show ${tab.name}`,
      run: () => visit(hrefWith({ view: tab.view })),
    })),
  );

  return (
    <section ref={section} className={styles.diff} aria-label="Diff">
      <div className={styles.headings}>
        {name !== "Patch" && compared.observed && (
          <Heading name={signed ? "− Observed" : "Observed"} hint="when planned" />
        )}
        <div className={styles.last}>
          {name === "Patch" ? (
            <Heading name={name} hint="what an update sends" />
          ) : (
            <Heading name={signed ? `+ ${name}` : name} hint={hint} />
          )}
          <nav className={styles.tabs} aria-label="Views">
            {TABS.map((tab) => (
              <QueryLink key={tab.name} href={hrefWith({ view: tab.view })} aria-current={tab.name === name}>
                {tab.name}
              </QueryLink>
            ))}
          </nav>
        </div>
      </div>
      <div className={styles.frame}>
        {name === "Patch" ? (
          <PatchView plan={plan} />
        ) : (
          <DiffEditor
            compared={compared}
            inline={narrow || !hasBoth}
            rightName={name}
            chosen={chosen}
            onChoose={(field) => visit(hrefWith({ field }))}
          />
        )}
      </div>
    </section>
  );
}

function Heading({ name, hint }: { name: string; hint: string }): ReactNode {
  return (
    <h2>
      {name} <span>{hint}</span>
    </h2>
  );
}
