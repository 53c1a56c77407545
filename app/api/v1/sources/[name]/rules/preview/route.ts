import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /sources/{name}/rules/preview", ({ caller, params, body }) =>
  facade().previewRule(caller, params.name, body),
);
