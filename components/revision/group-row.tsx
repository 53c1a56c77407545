import { Ban, ChevronDown, ChevronRight, ShieldQuestion, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Standings } from "@/components/batch/standing";
import { describeRejection } from "@/components/review/rejections";
import { HookBadge } from "@/components/steps/looks";
import { VerdictBadge } from "@/components/ui/badge";
import type { Group } from "@/lib/report/group-schemas";
import { EditLines } from "./edit-lines";
import { GroupDetails } from "./group-details";
import styles from "./groups.module.css";
import { useReading } from "./reading";

interface Props {
  group: Group;
  open: boolean;
  /** Whether the keys act on this row. */
  current: boolean;
  onToggle: () => void;
  onFocus: () => void;
}

const MOST_REFUSALS = 3;

export function GroupRow({ group, open, current, onToggle, onFocus }: Props): ReactNode {
  const { rowsOf, linkTo, controls, footer } = useReading();
  const { title, verdict, risk, impacts, warnings, caveat, reconciliationIds } = group;
  const rows = rowsOf(reconciliationIds);
  const stated = rows.filter((row) => row.state !== null);
  const only = rows.length === 1 ? rows[0] : undefined;
  const hook = rows[0]?.object.hook;
  const refusals = new Set(rows.flatMap(({ rejections = [] }) => rejections.map(describeRejection)));
  // A plan that was frozen unchecked is checked once its namespace or CRD exists.
  const checkedSince = !group.verified && rows.every(({ checkedAt }) => checkedAt !== null);

  return (
    <article className={styles.row} aria-label={title} data-risk={risk} aria-current={current} onFocus={onFocus}>
      <div className={styles.head}>
        {controls?.checkbox(reconciliationIds, `Select ${title}`)}
        <button type="button" className={styles.toggle} aria-label="Details" aria-expanded={open} onClick={onToggle}>
          {open ? <ChevronDown /> : <ChevronRight />}
        </button>
        <div className={styles.about}>
          <h2>
            {only ? (
              <Link href={linkTo(only.id)} prefetch={false}>
                {title}
              </Link>
            ) : (
              title
            )}
          </h2>
          {hook ? <HookBadge phase={hook} /> : verdict !== "update" && <VerdictBadge verdict={verdict} />}
          {!group.verified && !checkedSince && (
            <p data-tone="violet">
              <ShieldQuestion /> Unverified
            </p>
          )}
          {[...refusals].slice(0, MOST_REFUSALS).map((refusal) => (
            <p key={refusal} data-tone="red">
              <Ban /> {refusal}
            </p>
          ))}
          {[...impacts.map(({ message }) => message), ...(checkedSince ? [] : warnings)].map((message, index) => (
            <p key={index} data-tone={risk === "danger" ? "red" : "amber"}>
              <TriangleAlert /> {message}
            </p>
          ))}
        </div>
        <div className={styles.side}>
          {stated.some(({ state }) => !controls || state !== "pending") && <Standings rows={stated} />}
          {controls?.buttons(group)}
        </div>
      </div>
      <div className={styles.body}>
        {open ? <GroupDetails group={group} /> : <EditLines group={group} />}
        {!open && caveat && (
          <p className={styles.caveat}>
            {caveat}{" "}
            <button type="button" onClick={onToggle}>
              {group.variants.length > 1 ? "Show each" : "Show all"}
            </button>
          </p>
        )}
        {footer?.(group)}
      </div>
    </article>
  );
}
