import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /reconciliations/{id}/reopen", ({ caller, params, body }) =>
  facade().decide(caller, params.id, "reopen", body),
);
