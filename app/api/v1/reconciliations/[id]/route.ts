import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /reconciliations/{id}", ({ caller, params }) =>
  facade().getReconciliation(caller, params.id),
);
