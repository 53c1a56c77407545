import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /sources/{name}/refresh", ({ caller, params }) =>
  facade().refreshSource(caller, params.name),
);
