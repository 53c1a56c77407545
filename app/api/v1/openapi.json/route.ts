import { handle } from "@/lib/api/handle";
import { openApiDocument } from "@/lib/api/openapi";

export const GET = handle("GET /openapi.json", openApiDocument);
