import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /shared/{token}", ({ params }) => facade().getShared(params.token));
