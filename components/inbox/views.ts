import { filterIn, type Params } from "@/components/list/filter";
import type { ReconciliationFilter, ReconciliationState } from "@/lib/model/records";

export interface View {
  name: string;
  label: string;
  states: ReconciliationState[];
  order: "oldest" | "newest";
  empty: string;
}

export const WAITING: View = {
  name: "waiting",
  label: "Waiting",
  states: ["pending", "approved", "applying", "failed"],
  order: "oldest",
  empty: "Nothing awaits a decision",
};

export const VIEWS: View[] = [
  WAITING,
  { name: "rejected", label: "Rejected", states: ["rejected"], order: "newest", empty: "Nothing is rejected" },
  {
    name: "done",
    label: "Done",
    states: ["applied", "resolved", "superseded", "withdrawn"],
    order: "newest",
    empty: "Nothing is done yet",
  },
];

export function viewIn(params: Params): View {
  return VIEWS.find((view) => view.name === params.get("view")) ?? WAITING;
}

/** The one state of its view that the address asks for, if any. */
export function stateIn(params: Params): ReconciliationState | undefined {
  return viewIn(params).states.find((state) => state === params.get("state"));
}

export function queryIn(params: Params): ReconciliationFilter {
  const state = stateIn(params);
  return { ...filterIn(params), state: state ? [state] : viewIn(params).states };
}
