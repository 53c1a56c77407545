import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { Remark, remarkOf } from "@/components/batch/batch-item";
import { api } from "@/components/live/api";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { ShowMore, useShown } from "@/components/ui/show-more";
import { TypeToConfirm } from "@/components/ui/type-to-confirm";
import type { ReconciliationRow } from "@/lib/model/records";
import { needsConfirmation, whyNotFor } from "@/lib/model/why-not";
import { titleOfRefusal } from "../review/outcome-of-decision";
import styles from "./groups.module.css";

/** What has gone wrong with a group's members, and the only place where a destructive one is approved. */
export function GroupFooter({ rows }: { rows: ReconciliationRow[] }): ReactNode {
  const identity = useIdentity();
  const [troubled, more] = useShown(
    rows.filter((row) => remarkOf(row) ?? row.successorId),
    3,
  );
  return (
    <>
      {troubled.map((row) => (
        <Remark key={row.id} row={row} named={rows.length > 1} />
      ))}
      <ShowMore {...more} what="messages" />
      {rows
        .filter((row) => needsConfirmation(row) && whyNotFor(identity, "approve", row) === null)
        .map((row) => (
          <ConfirmByName key={row.id} row={row} />
        ))}
    </>
  );
}

function ConfirmByName({ row: { id, digest, verdict, object } }: { row: ReconciliationRow }): ReactNode {
  const [typed, setTyped] = useState("");
  const client = useQueryClient();
  const approve = useMutation({
    mutationFn: () => api("POST /reconciliations/{id}/approve", { params: { id }, body: { digest, confirm: typed } }),
    onSettled: () => client.invalidateQueries({ queryKey: ["revision"] }),
  });
  return (
    <form
      className={styles.confirm}
      onSubmit={(event) => {
        event.preventDefault();
        approve.mutate();
      }}
    >
      <TypeToConfirm name={object.name} typed={typed} onChange={setTyped} />
      <Button type="submit" variant="danger" disabled={typed !== object.name || approve.isPending}>
        {VERDICT_LOOKS[verdict].label}
      </Button>
      {approve.error && (
        <Notice tone="red" role="alert" title={titleOfRefusal(approve.error)}>
          {approve.error.message}
        </Notice>
      )}
    </form>
  );
}
