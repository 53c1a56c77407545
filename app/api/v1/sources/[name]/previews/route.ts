import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const POST = handle("POST /sources/{name}/previews", async ({ caller, params, body, origin }) => {
  const preview = await facade().createPreview(caller, params.name, body);
  return { ...preview, url: `${origin}/previews/${preview.id}` };
});
