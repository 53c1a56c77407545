import { handle } from "@/lib/api/handle";

export const GET = handle("GET /me", ({ caller }) => caller);
