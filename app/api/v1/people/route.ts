import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /people", ({ caller, query }) => facade().listPeople(caller, query));
