import { useEffect, useRef, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { Field, Verdict } from "@/lib/plan/types";
import type { FieldGroup } from "./field-groups";
import { FieldItem } from "./field-item";
import styles from "./field-list.module.css";

interface Props {
  verdict: Verdict;
  groups: FieldGroup[];
  chosen: string | null;
  hrefFor: (path: string) => string;
  onKeep: ((field: Field) => void) | undefined;
}

const WITHOUT_TRIGGERS: Record<Verdict, string> = {
  "in-sync": "Nothing triggers an update, so nothing is written.",
  create: "The object is not in the cluster.",
  update: "No single field is named.",
  recreate: "No single field is named.",
  delete: "The object is no longer desired.",
  invalid: "Nothing is written until the manifest is mended.",
  unknown: "Nothing is written until the object can be compared.",
  orphaned: "Its source no longer has this object. It is left as it is.",
  skipped: "This object is left alone.",
};

/** How many of a group are drawn before the reader asks for more. */
const FIRST = 100;

export function FieldList({ verdict, groups, ...rest }: Props): ReactNode {
  const { chosen } = rest;
  const fields = groups.flatMap(({ members }) => members);
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const list = scroller.current;
    const item = list?.querySelector('[aria-current="true"]')?.parentElement;
    if (!list || !item) return;
    // scrollIntoView would also move the page, away from the line that was clicked.
    const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), item.offsetTop);
  }, [chosen]);

  return (
    <section className={styles.fields} aria-label="Fields">
      <div ref={scroller} className={styles.scroller}>
        {chosen !== null && !fields.some(({ path }) => path === chosen) && (
          <Notice tone="grey">
            This plan has no difference at <code>{chosen}</code>.
          </Notice>
        )}
        {!fields.some((field) => field.triggers) && <p className={styles.none}>{WITHOUT_TRIGGERS[verdict]}</p>}
        {groups.map((group) => (
          <Group key={group.title} {...group} {...rest} />
        ))}
      </div>
    </section>
  );
}

function Group({ title, members, chosen, hrefFor, onKeep }: FieldGroup & Omit<Props, "verdict" | "groups">): ReactNode {
  const [shown, more] = useShown(members, FIRST);
  const chosenBeyond = members.slice(shown.length).filter(({ path }) => path === chosen);
  return (
    <>
      <h2>
        {title} <span>{members.length}</span>
      </h2>
      <ul aria-label={title}>
        {[...shown, ...chosenBeyond].map((field) => (
          <FieldItem
            key={field.path}
            field={field}
            href={hrefFor(field.path)}
            chosen={field.path === chosen}
            onKeep={onKeep}
          />
        ))}
      </ul>
      <ShowMore {...more} hidden={more.hidden - chosenBeyond.length} what="fields" />
    </>
  );
}
