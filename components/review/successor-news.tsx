import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/live/api";
import { isComparedInside } from "@/components/plan/inner-diff";
import { Value } from "@/components/plan/value";
import type { Field, Plan } from "@/lib/plan/types";
import { plural } from "@/lib/text/wording";
import { newsOf } from "./plan-news";
import styles from "./review.module.css";

/** Of each sort. */
const MAX_LISTED = 2;

/** What is new in the reconciliation `id`, for someone who has read `plan`. It goes inside a notice's text. */
export function SuccessorNews({ id, plan }: { id: string; plan: Plan }): ReactNode {
  const { data: later, error } = useQuery({
    queryKey: ["successor", id],
    queryFn: async ({ signal }) => (await api("GET /reconciliations/{id}", { params: { id }, signal })).plan,
  });
  if (!later) return error && <span className={styles.news}>What is new could not be loaded. {error.message}</span>;

  const { added, altered, gone } = newsOf(plan, later);
  const isSameVerdict = later.verdict === plan.verdict;
  return (
    <span className={styles.news} role="list" aria-label="What is new">
      {!isSameVerdict && (
        <span role="listitem">
          <b>Verdict</b> {later.verdict}, no longer {plan.verdict}
        </span>
      )}
      <Items label="New" fields={added} withValues />
      <Items label="Other values" fields={altered} withValues />
      <Items label="Gone" fields={gone} withValues={false} />
      {isSameVerdict && added.length + altered.length + gone.length === 0 && (
        <span role="listitem">
          No listed field differs. A masked value, another part of the manifest or the object itself was replaced.
        </span>
      )}
    </span>
  );
}

function Items({ label, fields, withValues }: { label: string; fields: Field[]; withValues: boolean }): ReactNode {
  return fields.slice(0, MAX_LISTED).map((field, index) => (
    <span key={field.path} role="listitem">
      <b>{label}</b> <code>{field.path}</code>{" "}
      {withValues && !isComparedInside(field) && (
        <>
          <Value value={field.observed} /> → <Value value={field.desired} />{" "}
        </>
      )}
      {withValues && field.class === "drifted" && field.manager && `set by ${field.manager} `}
      {index === MAX_LISTED - 1 &&
        fields.length > MAX_LISTED &&
        `and ${plural(fields.length - MAX_LISTED, "more field")}`}
    </span>
  ));
}
