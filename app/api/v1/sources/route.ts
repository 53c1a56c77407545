import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /sources", ({ caller, query }) => facade().listSources(caller, query));
