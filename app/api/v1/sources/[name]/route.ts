import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /sources/{name}", ({ caller, params }) => facade().getSource(caller, params.name));

export const PUT = handle("PUT /sources/{name}", ({ caller, params, body }) =>
  facade().putSource(caller, params.name, body),
);

export const DELETE = handle("DELETE /sources/{name}", ({ caller, params }) =>
  facade().deleteSource(caller, params.name),
);
