import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /reconciliations/approve", ({ caller, body }) =>
  facade().decideBatch(caller, "approve", body),
);
