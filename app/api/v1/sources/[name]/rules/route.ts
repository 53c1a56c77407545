import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /sources/{name}/rules", ({ caller, params }) => facade().getRules(caller, params.name));

export const PUT = handle("PUT /sources/{name}/rules", ({ caller, params, body }) =>
  facade().editRules(caller, params.name, body),
);

export const POST = handle("POST /sources/{name}/rules", ({ caller, params, body }) =>
  facade().addRule(caller, params.name, body),
);
