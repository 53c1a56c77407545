import { groupKindOf, type KubeObject } from "../../manifest/identity";
import type { Proposal } from "../judge/judgement";
import type { Impact } from "../plan";
import { accessImpacts } from "./access";
import { lossImpacts } from "./loss";
import { serviceImpacts } from "./service";
import { workloadImpacts } from "./workload";
import { writerImpacts } from "./writers";

/** The consequences of a write, the gravest first. They follow from the plan alone. */
export function impactsOf(
  { verdict, candidate, predicted, differences }: Proposal,
  before: KubeObject | null,
): Impact[] {
  // A dry-run create invents its addresses, so only an update's prediction can be taken at its word.
  const after = verdict === "update" ? (predicted ?? candidate) : candidate;
  const change = { verdict, kind: groupKindOf(candidate), before, after, differences };
  return [lossImpacts, writerImpacts, accessImpacts, serviceImpacts, workloadImpacts].flatMap((find) => find(change));
}
