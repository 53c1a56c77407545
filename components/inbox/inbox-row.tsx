import { Ban, CircleX, Hourglass, ShieldCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Remark, Row } from "@/components/list/row";
import { describeNeeds } from "@/components/policy/needs";
import { describeWait } from "@/components/review/describe-wait";
import { describeRejection } from "@/components/review/rejections";
import { Age } from "@/components/ui/age";
import { StateBadge } from "@/components/ui/badge";
import { describeRef } from "@/lib/manifest/identity";
import type { ReconciliationRow } from "@/lib/model/records";
import { needsConfirmation } from "@/lib/model/why-not";
import { isSelectable } from "./use-selection";

interface Props {
  row: ReconciliationRow;
  selected: boolean;
  onToggle: ((row: ReconciliationRow) => void) | undefined;
}

export function InboxRow({ row, selected, onToggle }: Props): ReactNode {
  const { id, object, state } = row;
  const message = describeWait(row);
  const [rejection] = row.rejections ?? [];
  const needs = describeNeeds(row);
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
            disabled={!selected && !isSelectable(row)}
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
      {rejection && (
        <Remark tone="red" icon={Ban}>
          {describeRejection(rejection)}
        </Remark>
      )}
      {row.impacts.length > 0 && (
        <Remark tone={needsConfirmation(row) ? "red" : "amber"} icon={TriangleAlert}>
          {row.impacts.length > 1 && <b>{row.impacts.length} impacts: </b>}
          {row.impacts.map((impact) => impact.message).join(" · ")}
        </Remark>
      )}
      {needs && (
        <Remark tone="violet" icon={ShieldCheck}>
          {needs}
        </Remark>
      )}
      {message && (
        <Remark tone={state === "failed" ? "red" : "grey"} icon={state === "failed" ? CircleX : Hourglass}>
          {message}
        </Remark>
      )}
    </Row>
  );
}
