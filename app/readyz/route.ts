import { facade } from "@/lib/api/facade";

/** An unreachable cluster does not make the server unready: its pages are where people learn of that. */
export async function GET(): Promise<Response> {
  const ready = await facade().isReady();
  return Response.json(
    { status: ready ? "ok" : "unavailable" },
    { status: ready ? 200 : 503, headers: { "cache-control": "no-store" } },
  );
}
