import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /tokens/{id}/enable", ({ caller, params }) => facade().enableToken(caller, params.id));
