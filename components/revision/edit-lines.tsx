import Link from "next/link";
import type { ReactNode } from "react";
import { plural } from "@/components/ui/plural";
import { parsePath, printPath } from "@/lib/plan/field-path";
import type { Group, Line } from "@/lib/report/group-schemas";
import styles from "./lines.module.css";
import { Move } from "./move";
import { useReading } from "./reading";

const MAX_PATH_LENGTH = 62;
const FLAGS: Partial<Record<Line["class"], { label: string; tone: string }>> = {
  immutable: { label: "cannot change in place", tone: "red" },
  drifted: { label: "drifted", tone: "amber" },
  "ride-along": { label: "rides along", tone: "grey" },
};

/** A group's edits, one line for each value that moves. */
export function EditLines({ group }: { group: Group }): ReactNode {
  const { linkTo } = useReading();
  const { lines, variants, reconciliationIds } = group;
  const only = reconciliationIds.length === 1 ? reconciliationIds[0] : undefined;
  return (
    <ul className={styles.lines}>
      {lines.map(({ paths, morePaths, from, to, objects, class: fieldClass }, index) => (
        <li key={index}>
          <span className={styles.paths}>
            {(morePaths > 0 ? paths.slice(0, 1) : paths).map((path) => (
              <code key={path} title={path}>
                {only ? (
                  <Link href={linkTo(only, path)} prefetch={false} tabIndex={-1}>
                    {shortened(path)}
                  </Link>
                ) : (
                  shortened(path)
                )}{" "}
              </code>
            ))}
          </span>
          <span>
            <Move from={from} to={to} /> <Flag fieldClass={fieldClass} />
            {morePaths > 0 && <small> in {paths.length + morePaths} places</small>}
            {variants.length > 1 && (
              <small>
                {" "}
                {objects === reconciliationIds.length ? `in all ${objects}` : `in ${plural(objects, "object")}`}
              </small>
            )}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** Names the classes that from and to do not make plain. */
export function Flag({ fieldClass }: { fieldClass: Line["class"] }): ReactNode {
  const flag = FLAGS[fieldClass];
  return (
    flag && (
      <span className={styles.flag} data-tone={flag.tone}>
        {flag.label}
      </span>
    )
  );
}

/** Drops whole steps from the start, since a path ends with its point. */
function shortened(path: string): string {
  const steps = parsePath(path);
  let start = 0;
  while (start < steps.length - 2 && printPath(steps.slice(start)).length > MAX_PATH_LENGTH) start++;
  while (start > 0 && start < steps.length - 2 && !("field" in (steps[start] ?? {}))) start++;
  return start > 0 ? `…${printPath(steps.slice(start))}` : path;
}
