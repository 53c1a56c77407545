import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /previews/{id}", ({ caller, params }) => facade().getPreview(caller, params.id));
