import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /history", ({ caller, query }) => facade().listHistory(caller, query));
