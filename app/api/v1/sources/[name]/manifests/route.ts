import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const PUT = handle("PUT /sources/{name}/manifests", async ({ caller, params, body, origin }) => {
  const pushed = await facade().pushManifests(caller, params.name, body);
  return { ...pushed, url: `${origin}/revisions/${pushed.revisionId}` };
});
