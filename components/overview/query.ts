import type { Params } from "@/components/list/filter";
import { SPANS } from "@/lib/model/drift";
import type { SummaryQuery } from "@/lib/model/records";

export function summaryQueryIn(params: Params): SummaryQuery {
  return { span: SPANS.find((span) => span === params.get("span")) };
}
