import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /audit/export", ({ caller, query }) => facade().exportAudit(caller, query));
