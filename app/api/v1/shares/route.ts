import { facade } from "@/lib/api/facade";
import { handle } from "@/lib/api/handle";

export const GET = handle("GET /shares", ({ caller, query }) => facade().listShares(caller, query));

export const POST = handle("POST /shares", async ({ caller, body, origin }) => {
  const { token, ...share } = await facade().createShare(caller, body);
  return { ...share, url: `${origin}/share/${token}` };
});
