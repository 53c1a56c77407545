import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { api } from "@/components/live/api";
import { isApiError } from "@/lib/model/error";
import type { Target } from "@/lib/model/may";
import type { HookReport as Report } from "@/lib/model/records";
import { whyForbidden } from "@/lib/model/requirement";
import styles from "./steps.module.css";

interface Props {
  /** The failed hook's reconciliation. */
  id: string;
  /** A retry that fails has a new report. */
  failedAt: string | null;
  place: Target;
}

/** A failed hook's last log lines, conditions and events, for those who may approve it. */
export function HookReport({ id, failedAt, place: { source, cluster, namespace } }: Props): ReactNode {
  const obstacle = whyForbidden(useIdentity(), "approver", { source, cluster, namespace });
  const { data, error } = useQuery({
    queryKey: ["hook-report", id, failedAt],
    queryFn: ({ signal }) => api("GET /reconciliations/{id}/report", { params: { id }, signal }),
    enabled: obstacle === null,
  });
  if (obstacle !== null) return <p className={styles.aside}>Only those who may approve the hook can read its log.</p>;
  // A hook that was never created has nothing to report.
  if (isApiError(error) && error.problem.code === "not-found") return null;
  if (error) return <p className={styles.aside}>Its log could not be loaded. {error.message}</p>;
  if (!data) return <p className={styles.aside}>Loading its log…</p>;

  return (
    <div className={styles.report}>
      {partsOf(data).map(([label, lines]) => (
        <figure key={label}>
          <figcaption>{label}</figcaption>
          <div role="group" aria-label={label} tabIndex={0}>
            <pre>{lines.join("\n") || "None"}</pre>
          </div>
        </figure>
      ))}
    </div>
  );
}

function partsOf({ logs, conditions, events, problems }: Report): [label: string, lines: string[]][] {
  const parts = logs.map(({ pod, container, lines }): [string, string[]] => [`Log of ${container} in ${pod}`, lines]);
  const stated = conditions.map(({ type, status, reason, message }) =>
    [`${type}: ${status}`, reason && `(${reason})`, message].filter(Boolean).join(" "),
  );
  parts.push(
    ["Conditions", stated],
    ["Events", events.map(({ type, reason, object, message }) => `${type} ${reason}, ${object}: ${message}`)],
  );
  return problems.length > 0 ? [...parts, ["Could not be read", problems]] : parts;
}
