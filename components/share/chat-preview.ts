import { STATE_LOOKS, VERDICT_LOOKS } from "@/components/ui/badge";
import { describeRef } from "@/lib/manifest/identity";
import type { Shared } from "@/lib/model/records";
import { countObjects } from "@/lib/report/count-objects";
import { listOf, plural } from "@/lib/text/wording";

/** What a chat shows of a pasted link. It reaches a third party's servers, so it holds no field's value. */
export function chatPreviewOf(shared: Shared): { title: string; description: string } {
  if (shared.type === "revision") {
    const { source, cluster, reconciliations, impacts } = shared.revision;
    return {
      title: `Revision of ${source}: ${plural(countObjects(reconciliations), "change")} on ${cluster}`,
      description: `${impacts.map(({ message }) => message).join(", ") || "Nothing to approve"}.`,
    };
  }
  const { object, verdict, state, plan } = shared.reconciliation;
  const paths = plan.fields.filter((field) => field.triggers).map(({ path }) => path);
  const fields = verdict === "create" || paths.length === 0 ? "" : ` Changes ${listOf(paths, 3)}.`;
  return {
    title: `${VERDICT_LOOKS[verdict].label} ${describeRef(object)} on ${object.cluster}`,
    description: `${STATE_LOOKS[state].label}.${fields}`,
  };
}
