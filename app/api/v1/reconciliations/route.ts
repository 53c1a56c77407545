import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /reconciliations", ({ caller, query }) => facade().listReconciliations(caller, query));
