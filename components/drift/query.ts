import { filterIn, type Params } from "@/components/list/filter";
import type { DriftQuery, PageQuery } from "@/lib/model/records";

export type DriftFilter = Omit<DriftQuery, keyof PageQuery>;

interface View extends Pick<DriftFilter, "state" | "order"> {
  name: string | null;
  label: string;
}

const OLDEST: View = { name: null, label: "Oldest", state: "open", order: "oldest" };
export const VIEWS: View[] = [
  OLDEST,
  { name: "newest", label: "Newest", state: "open", order: "newest" },
  { name: "riskiest", label: "Riskiest", state: "open", order: "riskiest" },
  { name: "all", label: "Open and ended", order: "newest" },
];

export function viewIn(params: Params): View {
  return VIEWS.find(({ name }) => name === params.get("view")) ?? OLDEST;
}

/** Anyone can edit an address, so what is no time filters nothing. */
function timeIn(text: string | null): string | undefined {
  const time = new Date(text ?? "");
  return /^\d{4}-/.test(text ?? "") && !Number.isNaN(time.getTime()) ? time.toISOString() : undefined;
}

export function driftFilterIn(params: Params): DriftFilter {
  const { state, order } = viewIn(params);
  const { source, namespace } = filterIn(params);
  const [from, until] = ["from", "until"].map((name) => timeIn(params.get(name)));
  const manager = params.get("unnamed") ? "" : params.get("manager") || undefined;
  return { state, order, source, namespace, manager, ...(from && until && { from, until }) };
}
