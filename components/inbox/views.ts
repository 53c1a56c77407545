import type { ReconciliationState } from "@/lib/api/contract";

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

export function viewNamed(name: string | null): View {
  return VIEWS.find((view) => view.name === name) ?? WAITING;
}
