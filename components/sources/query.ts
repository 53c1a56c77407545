import { objectFilterIn, type Params } from "@/components/list/filter";
import { SOURCE_STATES, type SourceFilter } from "@/lib/model/records";

export function sourceFilterIn(params: Params): SourceFilter {
  const { deployer, q } = objectFilterIn(params);
  return { state: SOURCE_STATES.find((state) => state === params.get("view")), deployer, q };
}
