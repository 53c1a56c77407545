import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /revisions/{id}/export", ({ caller, params, query, origin }) =>
  facade().exportRevision(caller, params.id, query.format, origin),
);
