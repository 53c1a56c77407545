import { useEffect, useRef, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Field, Plan, Verdict } from "@/lib/plan/plan";
import { FieldItem } from "./field-item";
import styles from "./field-list.module.css";

interface Props {
  plan: Plan;
  chosen: string | null;
  hrefFor: (path: string) => string;
}

const WITHOUT_TRIGGERS: Record<Verdict, string> = {
  "in-sync": "Nothing triggers an update, so nothing is written.",
  create: "The object is not in the cluster. Approving creates all of it.",
  update: "No single field is named.",
  recreate: "No single field is named.",
  delete: "The object is no longer desired. Approving deletes it.",
  invalid: "Nothing is written until the manifest is mended.",
  unknown: "Nothing is written until the object can be compared.",
  orphaned: "Its source no longer has this object. It is left as it is.",
  skipped: "This object is left alone.",
};

const TRIGGERS: Partial<Record<Verdict, string>> = {
  create: "Will be created",
  recreate: "Also changes",
  invalid: "Would trigger an update",
};

export function FieldList({ plan: { fields, verdict }, chosen, hrefFor }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const list = scroller.current;
    const item = list?.querySelector<HTMLElement>('[aria-current="true"]');
    if (!list || !item) return;
    // scrollIntoView would also move the page, away from the line that was clicked.
    const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop);
  }, [chosen]);

  const group = (title: string, members: Field[]): ReactNode =>
    members.length > 0 && (
      <>
        <h2>
          {title} <span>{members.length}</span>
        </h2>
        <ul aria-label={title}>
          {members.map((field) => (
            <FieldItem key={field.path} field={field} href={hrefFor(field.path)} chosen={field.path === chosen} />
          ))}
        </ul>
      </>
    );
  const triggering = fields.filter((field) => field.triggers);
  const forcing = verdict === "recreate" ? triggering.filter((field) => field.class === "immutable") : [];
  // An approval writes these too, so they must not be lost among the differences that stay.
  const rides = (field: Field): boolean => field.class === "ride-along" && triggering.length > 0;
  const quiet = fields.filter((field) => !field.triggers && !rides(field));

  return (
    <section className={styles.fields} aria-label="Fields">
      <div ref={scroller} className={styles.scroller}>
        {chosen !== null && !fields.some(({ path }) => path === chosen) && (
          <Notice tone="grey">
            This plan has no difference at <code>{chosen}</code>.
          </Notice>
        )}
        {triggering.length === 0 && <p className={styles.none}>{WITHOUT_TRIGGERS[verdict]}</p>}
        {group("Forces a recreate", forcing)}
        {group(
          TRIGGERS[verdict] ?? "Triggers an update",
          triggering.filter((field) => !forcing.includes(field)),
        )}
        {group("Rides along", fields.filter(rides))}
        {group("Does not trigger", quiet)}
      </div>
    </section>
  );
}
