import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /tokens", ({ caller, query }) => facade().listTokens(caller, query));

export const POST = handle("POST /tokens", ({ caller, body }) => facade().createToken(caller, body));
