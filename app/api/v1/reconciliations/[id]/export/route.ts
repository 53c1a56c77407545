import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /reconciliations/{id}/export", ({ caller, params, query, origin }) =>
  facade().exportReconciliation(caller, params.id, query.format, origin),
);
