import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /reconciliations/facets", ({ caller, query }) =>
  facade().countReconciliations(caller, query),
);
