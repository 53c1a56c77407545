import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /objects/facets", ({ caller, query }) => facade().countObjects(caller, query));
