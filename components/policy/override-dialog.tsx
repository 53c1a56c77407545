import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Impacts } from "@/components/plan/consequences";
import { titleOfRefusal } from "@/components/review/outcome-of-decision";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { TypeToConfirm } from "@/components/ui/type-to-confirm";
import { describeRef } from "@/lib/manifest/identity";
import type { DecisionRequest, Reconciliation } from "@/lib/model/records";
import { needsConfirmation } from "@/lib/model/why-not";
import { listOf } from "@/lib/text/wording";

export type Override = Pick<DecisionRequest, "override" | "confirm">;

interface Props {
  reconciliation: Reconciliation;
  /** Resolves once the override is on record. */
  onConfirm: (override: Override) => Promise<unknown>;
  onClose: () => void;
}

export function OverrideDialog({ reconciliation: { object, plan, approval }, onConfirm, onClose }: Props): ReactNode {
  const [reason, setReason] = useState("");
  const [typed, setTyped] = useState("");
  const dangerous = needsConfirmation(plan);
  const isGated = object.requester !== null;
  const send = useMutation({ mutationFn: onConfirm, onSuccess: onClose });
  return (
    <Dialog
      title={`Override the policies for ${describeRef(object)}?`}
      onClose={onClose}
      onSubmit={() => send.mutate({ override: reason, confirm: typed })}
      action={
        <Button
          type="submit"
          variant="danger"
          disabled={send.isPending || !reason.trim() || (dangerous && typed !== object.name)}
        >
          {isGated ? "Override and admit" : "Override and write"}
        </Button>
      }
    >
      <p>
        This sets aside the {approval?.policies.length === 1 ? "policy" : "policies"} {listOf(approval?.policies ?? [])}
        {isGated
          ? ". Driftgate writes nothing itself. The requester must try again."
          : " and writes the change now."}{" "}
        The audit log marks it, with your name and reason.
      </p>
      <Impacts plan={plan} />
      <label>
        <span>Reason</span>
        <Input maxLength={4000} value={reason} onChange={(event) => setReason(event.target.value)} />
      </label>
      {dangerous && <TypeToConfirm name={object.name} typed={typed} onChange={setTyped} />}
      {send.error && (
        <Notice tone="red" role="alert" title={titleOfRefusal(send.error)}>
          {send.error.message}
        </Notice>
      )}
    </Dialog>
  );
}
