import { useState, type ReactNode } from "react";
import { Impacts } from "@/components/plan/consequences";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { TypeToConfirm } from "@/components/ui/type-to-confirm";
import { describeRef } from "@/lib/manifest/identity";
import type { DecisionRequest, Reconciliation } from "@/lib/model/records";
import { needsConfirmation } from "@/lib/model/why-not";
import { listOf } from "@/lib/text/wording";

export type Override = Pick<DecisionRequest, "override" | "confirm">;

interface Props {
  reconciliation: Reconciliation;
  onConfirm: (override: Override) => void;
  onClose: () => void;
}

export function OverrideDialog({ reconciliation: { object, plan, approval }, onConfirm, onClose }: Props): ReactNode {
  const [reason, setReason] = useState("");
  const [typed, setTyped] = useState("");
  const dangerous = needsConfirmation(plan);
  return (
    <Dialog
      title={`Override the policies for ${describeRef(object)}?`}
      onClose={onClose}
      onSubmit={() => {
        onConfirm({ override: reason, confirm: typed });
        onClose();
      }}
      action={
        <Button type="submit" variant="danger" disabled={!reason.trim() || (dangerous && typed !== object.name)}>
          Override and write
        </Button>
      }
    >
      <p>
        This sets aside {listOf(approval?.policies ?? [])} and writes the change now. The audit log marks it, with your
        name and reason.
      </p>
      <Impacts plan={plan} />
      <label>
        <span>Reason</span>
        <Input maxLength={4000} value={reason} onChange={(event) => setReason(event.target.value)} />
      </label>
      {dangerous && <TypeToConfirm name={object.name} typed={typed} onChange={setTyped} />}
    </Dialog>
  );
}
