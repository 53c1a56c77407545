import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /shared/{token}/reconciliations/{id}", ({ params }) =>
  facade().getSharedMember(params.token, params.id),
);
