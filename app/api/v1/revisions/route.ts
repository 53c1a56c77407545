import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /revisions", ({ caller, query }) => facade().listRevisions(caller, query));
