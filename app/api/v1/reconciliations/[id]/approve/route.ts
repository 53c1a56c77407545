import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /reconciliations/{id}/approve", ({ caller, params, body }) =>
  facade().decide(caller, params.id, "approve", body),
);
