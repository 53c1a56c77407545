import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /reconciliations/{id}/comments", ({ caller, params, body }) =>
  facade().comment(caller, params.id, body.comment),
);
