import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /clusters/{name}/confirm", ({ caller, params }) =>
  facade().confirmCluster(caller, params.name),
);
