import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const DELETE = handle("DELETE /tokens/{id}", ({ caller, params }) => facade().revokeToken(caller, params.id));
