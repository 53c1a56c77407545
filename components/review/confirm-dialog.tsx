import { useState, type ReactNode } from "react";
import { Impacts } from "@/components/plan/consequences";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { TypeToConfirm } from "@/components/ui/type-to-confirm";
import { describeRef } from "@/lib/manifest/identity";
import type { Reconciliation } from "@/lib/model/records";
import { needsConfirmation } from "@/lib/model/why-not";

interface Props {
  reconciliation: Reconciliation;
  decision: "approve" | "reject";
  /** Is given the name that was typed, where one is needed. */
  onConfirm: (name: string | undefined) => void;
  onClose: () => void;
  /** The comment's input. */
  children: ReactNode;
}

/** Stands before what destroys something, and before a decision by key, so that no stray letter writes to a cluster. */
export function ConfirmDialog({ reconciliation, decision, onConfirm, onClose, children }: Props): ReactNode {
  const { object, plan, summary } = reconciliation;
  const [typed, setTyped] = useState("");
  const dangerous = decision === "approve" && needsConfirmation(plan);
  const verb = decision === "approve" ? VERDICT_LOOKS[plan.verdict].label : "Reject";
  return (
    <Dialog
      title={`${decision === "approve" ? verb : "Reject the plan for"} ${describeRef(object)}?`}
      onClose={onClose}
      onSubmit={() => onConfirm(dangerous ? typed : undefined)}
      action={
        <Button type="submit" variant={dangerous ? "danger" : "primary"} disabled={dangerous && typed !== object.name}>
          {verb} {object.name}
        </Button>
      }
    >
      {!dangerous && <p>{summary}</p>}
      {decision === "approve" && <Impacts plan={plan} />}
      {dangerous && <TypeToConfirm name={object.name} typed={typed} onChange={setTyped} />}
      {children}
    </Dialog>
  );
}
