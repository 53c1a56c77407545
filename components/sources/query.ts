import { objectFilterIn, type Params } from "@/components/list/filter";
import type { SourceFilter } from "@/lib/model/records";

const STATES = ["out-of-sync", "failing"] as const;

export function sourceFilterIn(params: Params): SourceFilter {
  const { deployer, q } = objectFilterIn(params);
  return { state: STATES.find((state) => state === params.get("view")), deployer, q };
}
