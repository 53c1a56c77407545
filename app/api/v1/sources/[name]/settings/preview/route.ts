import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /sources/{name}/settings/preview", ({ caller, params, body }) =>
  facade().previewSettings(caller, params.name, body),
);
