import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /revisions/{id}", ({ caller, params }) => facade().getRevision(caller, params.id));
