import { usePathname, useSearchParams } from "next/navigation";
import { useRef, useState, type ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { hrefOf } from "@/components/ui/href";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { Group } from "@/lib/report/group-schemas";
import { GroupRow } from "./group-row";
import styles from "./groups.module.css";
import { useReading } from "./reading";

const FIRST_ROWS = 100;

/** The rows of a revision. The address names each open one by a member, as `?open=`, so it outlasts a regrouping. */
export function GroupList({ groups }: { groups: Group[] }): ReactNode {
  const { controls } = useReading();
  const pathname = usePathname();
  const opened = useSearchParams().getAll("open");
  const isOpen = ({ reconciliationIds }: Group): boolean => opened.some((id) => reconciliationIds.includes(id));
  const [shown, more] = useShown(groups, Math.max(FIRST_ROWS, groups.findLastIndex(isOpen) + 1));
  const [cursor, setCursor] = useState(-1);
  const list = useRef<HTMLDivElement>(null);
  const current = shown[cursor];

  function toggle(group: Group): void {
    const ids = group.reconciliationIds;
    const open = isOpen(group) ? opened.filter((id) => !ids.includes(id)) : [...opened, ...ids.slice(0, 1)];
    history.replaceState(null, "", hrefOf(pathname, { open }));
  }

  function move(step: number): void {
    const index = Math.min(Math.max(cursor + step, 0), shown.length - 1);
    if (index === shown.length - 1) more.onMore();
    const row = list.current?.children[index];
    row?.querySelector<HTMLElement>("[aria-expanded]")?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: row.clientHeight > innerHeight / 2 ? "start" : "nearest" });
  }

  const ids = current?.reconciliationIds;
  function decide(decision: "approve" | "reject"): void {
    const name = list.current?.children[cursor]?.querySelector<HTMLElement>("[name=confirm]");
    if (name && decision === "approve") name.focus();
    else if (ids) controls?.decide(decision, ids);
  }

  const decides = controls !== undefined;
  useKeys("Rows", [
    { keys: ["j"], label: "Next row", run: () => move(1), repeats: true },
    { keys: ["k"], label: "Previous row", run: () => move(-1), repeats: true },
    { keys: ["o"], label: "Open or close the row", run: () => current && toggle(current) },
    decides && { keys: ["x"], label: "Select the row", run: () => ids && controls.select(ids) },
    decides && { keys: ["a"], label: "Approve the row", run: () => decide("approve") },
    decides && { keys: ["r"], label: "Reject the row", run: () => decide("reject") },
  ]);

  return (
    <section className={styles.groups} aria-label="Changes">
      <div ref={list}>
        {shown.map((group, index) => (
          <GroupRow
            key={group.reconciliationIds[0]}
            group={group}
            open={isOpen(group)}
            current={index === cursor}
            onToggle={() => toggle(group)}
            onFocus={() => setCursor(index)}
          />
        ))}
      </div>
      <ShowMore {...more} what="rows" />
    </section>
  );
}
