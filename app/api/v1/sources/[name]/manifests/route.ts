import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const PUT = handle("PUT /sources/{name}/manifests", async ({ caller, params, query, body, origin }) => {
  const { commit: hash, ...about } = query;
  const commit = hash === undefined ? undefined : { hash, ...about };
  const pushed = await facade().pushManifests(caller, params.name, body, commit);
  return { ...pushed, url: `${origin}/revisions/${pushed.revisionId}` };
});
