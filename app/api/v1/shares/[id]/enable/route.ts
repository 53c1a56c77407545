import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /shares/{id}/enable", ({ caller, params }) => facade().enableShare(caller, params.id));
