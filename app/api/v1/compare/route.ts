import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /compare", ({ caller, body }) => facade().compare(caller, body));
