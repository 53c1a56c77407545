import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /fights", ({ caller, query }) => facade().listFights(caller, query));
