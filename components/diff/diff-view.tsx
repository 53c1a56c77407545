"use client";

import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import { useMediaQuery } from "@/components/ui/use-media-query";
import type { Plan } from "@/lib/plan/plan";
import styles from "./diff-view.module.css";
import type { MountedDiff } from "./mount-diff";

interface Props {
  plan: Plan;
  chosen: string | null;
  onChoose: (path: string) => void;
}

export function DiffView({ plan, chosen, onChoose }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [diff, setDiff] = useState<MountedDiff>();
  const [failure, setFailure] = useState<string>();
  const narrow = useMediaQuery("(max-width: 960px)");
  const inline = narrow || !plan.observed || !plan.desired;
  const choose = useEffectEvent(onChoose);

  useEffect(() => {
    let mounted: MountedDiff | undefined;
    let wanted = true;
    import("./mount-diff")
      .then(({ mountDiff }) => {
        if (!wanted || !host.current) return;
        mounted = mountDiff(host.current, plan, inline, (path) => choose(path));
        setDiff(mounted);
      })
      .catch((error: unknown) => setFailure(String(error)));
    return () => {
      wanted = false;
      mounted?.dispose();
      setDiff(undefined);
    };
  }, [plan, inline]);

  useEffect(() => diff?.choose(chosen), [diff, chosen]);

  return (
    <section className={styles.diff} aria-label="Diff">
      <div className={styles.headings}>
        {plan.observed && <Heading name="Observed" sign={inline && plan.desired ? "−" : ""} hint="in the cluster" />}
        {plan.desired && <Heading name="Desired" sign={inline && plan.observed ? "+" : ""} hint="in the manifest" />}
      </div>
      {failure && (
        <Notice tone="red" title="The diff could not be shown.">
          Reload the page to try again. {failure}
        </Notice>
      )}
      {!diff && !failure && <Skeleton label="Loading the diff" />}
      <div className={styles.frame}>
        <div ref={host} className={styles.editor} />
      </div>
    </section>
  );
}

function Heading({ name, sign, hint }: { name: string; sign: string; hint: string }): ReactNode {
  return (
    <h2>
      {sign} {name} <span>{hint}</span>
    </h2>
  );
}
