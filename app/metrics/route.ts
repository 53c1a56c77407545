import { handle } from "@/lib/api/handle";

/** This is where Prometheus looks by default. */
export function GET(request: Request): Promise<Response> {
  return handle("GET /metrics", request);
}
