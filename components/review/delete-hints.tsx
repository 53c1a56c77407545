import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { revisionQuery } from "@/components/batch/follow-rows";
import { Flags } from "@/components/revision/flags";
import type { Reconciliation, RevisionFlag } from "@/lib/model/records";

const CAUSES: RevisionFlag["kind"][] = ["empty", "deletes-most", "run-together"];

/** On the page of a delete that awaits review: the signs in its revision that the object was dropped by accident. */
export function DeleteHints({ reconciliation }: { reconciliation: Reconciliation }): ReactNode {
  const { state, plan, revisionId } = reconciliation;
  const enabled = state === "pending" && plan.verdict === "delete" && revisionId !== null;
  const { data } = useQuery({ ...revisionQuery(revisionId ?? ""), enabled });
  return enabled && data && <Flags flags={data.flags.filter(({ kind }) => CAUSES.includes(kind))} />;
}
