import { ShieldCheck } from "lucide-react";
import Link from "next/link";
import { useState, type ReactNode } from "react";
import { useIdentity } from "@/components/access/identity";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { Reconciliation } from "@/lib/model/records";
import { isHeld, mayOverride } from "@/lib/model/why-not";
import { listOf } from "@/lib/text/wording";
import { describeNeeds, describeThaw } from "./needs";
import { OverrideDialog, type Override } from "./override-dialog";

interface Props {
  reconciliation: Reconciliation;
  onOverride: (override: Override) => Promise<unknown>;
}

/** What stands between a plan and its write, and an admin's way past it. */
export function PolicyNotice({ reconciliation, onOverride }: Props): ReactNode {
  const identity = useIdentity();
  const [overriding, setOverriding] = useState(false);
  const { approval } = reconciliation;
  if (!approval || !isHeld(reconciliation)) return null;
  return (
    <>
      <Notice
        tone="violet"
        icon={ShieldCheck}
        action={mayOverride(identity, reconciliation) && <Button onClick={() => setOverriding(true)}>Override…</Button>}
      >
        {describeNeeds(reconciliation) ?? describeThaw(reconciliation)}{" "}
        <Link href="/policies" prefetch={false}>
          {approval.policies.length > 1 ? "Policies" : "Policy"} {listOf(approval.policies)}
        </Link>
      </Notice>
      {overriding && (
        <OverrideDialog reconciliation={reconciliation} onConfirm={onOverride} onClose={() => setOverriding(false)} />
      )}
    </>
  );
}
