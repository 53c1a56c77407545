import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /objects/{id}", ({ caller, params }) => facade().getObject(caller, params.id));
