import { useState, type ReactNode } from "react";
import { Impacts } from "@/components/plan/consequences";
import { VERDICT_LOOKS } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import type { Reconciliation } from "@/lib/api/contract";
import { describeRef } from "@/lib/manifest/identity";

interface Props {
  reconciliation: Reconciliation;
  onConfirm: (name: string) => void;
  onClose: () => void;
}

export function ConfirmDialog({ reconciliation: { object, plan }, onConfirm, onClose }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const { label } = VERDICT_LOOKS[plan.verdict];
  return (
    <Dialog
      title={`${label} ${describeRef(object)}?`}
      onClose={onClose}
      onSubmit={() => onConfirm(typed)}
      action={
        <Button type="submit" variant="danger" disabled={typed !== object.name}>
          {label} {object.name}
        </Button>
      }
    >
      <Impacts plan={plan} />

      <label>
        <span>
          Type <strong>{object.name}</strong> to confirm
        </span>
        <Input
          autoCapitalize="none"
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
      </label>
    </Dialog>
  );
}
