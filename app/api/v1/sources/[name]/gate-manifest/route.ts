import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /sources/{name}/gate-manifest", ({ caller, params, query }) =>
  facade().gateManifest(caller, params.name, query),
);
