import { CircleX, Hourglass, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Row } from "@/components/list/row";
import { Age } from "@/components/ui/age";
import { StateBadge } from "@/components/ui/badge";
import type { ReconciliationRow } from "@/lib/api/contract";
import { needsConfirmation, whyNot } from "@/lib/api/why-not";
import { describeRef } from "@/lib/manifest/identity";
import styles from "./inbox.module.css";

interface Props {
  row: ReconciliationRow;
  selected: boolean;
  onToggle: ((row: ReconciliationRow) => void) | undefined;
}

export function InboxRow({ row, selected, onToggle }: Props): ReactNode {
  const { id, object, state, message } = row;
  return (
    <Row
      href={`/reconciliations/${id}`}
      object={object}
      verdict={row.verdict}
      summary={row.summary}
      checkbox={
        onToggle && (
          <input
            type="checkbox"
            aria-label={`Select ${describeRef(object)}`}
            checked={selected}
            disabled={!selected && whyNot("reject", row) !== null}
            onChange={() => onToggle(row)}
          />
        )
      }
      aside={
        <>
          {state !== "pending" && <StateBadge state={state} />}
          <Age at={state === "pending" ? row.createdAt : row.updatedAt} />
        </>
      }
    >
      <Impacts row={row} />
      {message && (
        <p className={styles.consequence} data-tone={state === "failed" ? "red" : "grey"}>
          {state === "failed" ? <CircleX /> : <Hourglass />}
          {message}
        </p>
      )}
    </Row>
  );
}

export function Impacts({ row }: { row: ReconciliationRow }): ReactNode {
  return row.impacts.map(({ message }, index) => (
    <p key={index} className={styles.consequence} data-tone={needsConfirmation(row) ? "red" : "amber"}>
      <TriangleAlert />
      {message}
    </p>
  ));
}
