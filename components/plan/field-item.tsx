import { Pin } from "lucide-react";
import { createContext, Fragment, memo, use, type ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Button } from "@/components/ui/button";
import { QueryLink } from "@/components/ui/query-link";
import type { Tone } from "@/components/ui/tone";
import { parsePath, printPath, printStep } from "@/lib/manifest/field-path";
import { equal, type Json } from "@/lib/manifest/json";
import { isDrift, type Field, type FieldClass } from "@/lib/plan/types";
import styles from "./field-list.module.css";
import { InnerDiff, isComparedInside } from "./inner-diff";
import { Value } from "./value";

const TONES: Partial<Record<FieldClass, Tone>> = {
  added: "green",
  changed: "blue",
  drifted: "amber",
  removed: "red",
  immutable: "red",
};

interface Props {
  field: Field;
  href: string;
  chosen: boolean;
  onKeep: ((field: Field) => void) | undefined;
}

/** Why no field of this plan may be kept, or null. */
export const KeepObstacle = createContext<string | null>(null);

export const FieldItem = memo(function FieldItem({ field, href, chosen, onKeep }: Props): ReactNode {
  const { path, triggers, manager } = field;
  const open = triggers || chosen;
  const forbidden = use(KeepObstacle);
  const keepable = onKeep && field.class === "drifted";
  const isDrifted = field.drift !== undefined || isDrift(field);
  const inside = open && isComparedInside(field);
  return (
    <li className={styles.item}>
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
        {inside && <InnerDiff field={field} />}
        {open && !inside && (
          <span className={styles.values}>
            {valuesOf(field).map(([label, value]) => (
              <Fragment key={label}>
                <span>{label}</span> <Value value={value} />{" "}
              </Fragment>
            ))}
          </span>
        )}
        {chosen && <span className={styles.reason}>{field.reason} </span>}
        {open && (manager !== undefined || isDrifted) && (
          <span className={styles.writer} data-keepable={keepable}>
            {!isDrifted && "last set by "}
            <b>{manager}</b> {manager !== undefined && isDrifted && "· "}
            {isDrifted && <Since drift={field.drift} />}
          </span>
        )}
      </QueryLink>
      {keepable && (
        <Button disabledReason={forbidden} aria-label={`Keep ${path}`} onClick={() => onKeep(field)}>
          <Pin />
          Keep
        </Button>
      )}
    </li>
  );
});

/** Kubernetes keeps no time for a field, so only a server that was watching knows one. */
function Since({ drift }: Pick<Field, "drift">): ReactNode {
  if (!drift) return "time not known";
  return (
    <>
      {drift.beganUnseen ? "time not known, first seen" : "drifted"} <Age at={drift.firstSeenAt} />
    </>
  );
}

/** "From" and "to" promise a write, and beside a drift they would read as the edit that caused it. */
function valuesOf({
  triggers,
  observed,
  desired,
  predicted,
  desiredUnknown,
  class: kind,
}: Field): [string, Json | undefined][] {
  if (desiredUnknown) return [["observed", observed]];
  const isMove = triggers && kind !== "drifted";
  const values: [string, Json | undefined][] = [
    [isMove ? "from" : "observed", observed],
    [isMove ? "to" : "desired", desired],
  ];
  const surprising =
    predicted !== undefined &&
    (kind === "ride-along" || (triggers && typeof predicted !== "object")) &&
    !equal(predicted, desired);
  return surprising ? [...values, ["becomes", predicted]] : values;
}

/** Lets a long path wrap between its steps. */
function breakable(path: string): ReactNode {
  return parsePath(path).map((step, index) => (
    <Fragment key={index}>
      <wbr />
      {index === 0 ? printPath([step]) : printStep(step)}
    </Fragment>
  ));
}
