import Link from "next/link";
import type { ReactNode } from "react";
import { parsePath, printPath } from "@/lib/manifest/field-path";
import type { Group, Line } from "@/lib/report/group-schemas";
import { plural } from "@/lib/text/wording";
import styles from "./lines.module.css";
import { Move } from "./move";
import { useReading } from "./reading";

export const MAX_PATH_LENGTH = 62;
const FLAGS: Partial<Record<Line["class"], { label: string; tone: string }>> = {
  immutable: { label: "cannot change in place", tone: "red" },
  drifted: { label: "drifted", tone: "amber" },
  "ride-along": { label: "rides along", tone: "grey" },
};

/** A group's edits, one line for each value that moves. */
export function EditLines({ group }: { group: Group }): ReactNode {
  return (
    <ul className={styles.lines}>
      {group.lines.map((line, index) => (
        <EditLine key={index} line={line} group={group} />
      ))}
    </ul>
  );
}

function EditLine({ line, group: { variants, reconciliationIds } }: { line: Line; group: Group }): ReactNode {
  const { linkTo } = useReading();
  const { paths, morePaths, from, to, objects } = line;
  const only = reconciliationIds.length === 1 ? reconciliationIds[0] : undefined;
  // Paths that shorten to the same text would only repeat each other.
  const listsAll = morePaths === 0 && new Set(paths.map(shortened)).size === paths.length;
  const isFolded = variants.length > 1;
  const counts = [
    !listsAll && `in ${paths.length + morePaths}${isFolded ? " or more" : ""} places`,
    isFolded && (objects === reconciliationIds.length ? `in all ${objects}` : `in ${plural(objects, "object")}`),
  ];
  return (
    <li>
      <span className={styles.paths}>
        {(listsAll ? paths : paths.slice(0, 1)).map((path) => (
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
        <Move path={paths[0]} from={from} to={to} /> <Flag fieldClass={line.class} />{" "}
        <small>{counts.filter(Boolean).join(", ")}</small>
      </span>
    </li>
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
