import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const DELETE = handle("DELETE /shares/{id}", ({ caller, params }) => facade().revokeShare(caller, params.id));
