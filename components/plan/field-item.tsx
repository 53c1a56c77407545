import { Fragment, type ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { QueryLink } from "@/components/ui/query-link";
import type { Tone } from "@/components/ui/tone";
import { equal, type Json } from "@/lib/manifest/json";
import type { Field, FieldClass } from "@/lib/plan/plan";
import styles from "./field-list.module.css";
import { Value } from "./value";

const TONES: Partial<Record<FieldClass, Tone>> = {
  added: "green",
  changed: "blue",
  drifted: "amber",
  removed: "red",
  immutable: "red",
};

export function FieldItem({ field, href, chosen }: { field: Field; href: string; chosen: boolean }): ReactNode {
  const { path, triggers, manager, changedAt } = field;
  const open = triggers || chosen;
  return (
    <li>
      <QueryLink
        href={href}
        className={styles.field}
        data-triggers={triggers}
        aria-current={chosen}
        title={field.reason}
      >
        <span className={styles.title}>
          <code>{breakable(path)}</code>{" "}
          <span className={styles.class} data-tone={TONES[field.class] ?? "grey"}>
            {field.class}
          </span>
        </span>{" "}
        {open && (
          <span className={styles.values}>
            {valuesOf(field).map(([label, value]) => (
              <Fragment key={label}>
                <span>{label}</span> <Value value={value} />{" "}
              </Fragment>
            ))}
          </span>
        )}
        {open && manager && (
          <span>
            {manager} {changedAt && "· "}
            {changedAt && <Age at={changedAt} />}
          </span>
        )}{" "}
        {chosen && <span className={styles.reason}>{field.reason}</span>}
      </QueryLink>
    </li>
  );
}

/** "From" and "to" promise a write, so a field that does not trigger names its sides instead. */
function valuesOf({ triggers, observed, desired, predicted, class: kind }: Field): [string, Json | undefined][] {
  const values: [string, Json | undefined][] = [
    [triggers ? "from" : "observed", observed],
    [triggers ? "to" : "desired", desired],
  ];
  const surprising =
    predicted !== undefined &&
    (kind === "ride-along" || (triggers && typeof predicted !== "object")) &&
    !equal(predicted, desired);
  return surprising ? [...values, ["becomes", predicted]] : values;
}

/** Lets a long path wrap between its steps. */
function breakable(path: string): ReactNode {
  return path.split(/(?=\[)|(?=\.)(?<!\[[^\]]*)/).map((part, index) => (
    <Fragment key={index}>
      <wbr />
      {part}
    </Fragment>
  ));
}
