import { createClient, type Client } from "../api/client";
import { parseToken } from "../auth/admin-token";

/** For a command that asks a running server. `needed` describes the token that it takes. */
export function clientOf(server: string, needed: string): Client {
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new Error("--server needs an http:// or https:// address with no credentials in it.");
  const token = process.env.DRIFTGATE_TOKEN;
  if (!token) throw new Error(`Set DRIFTGATE_TOKEN to ${needed}.`);
  return createClient({ url: url.origin, token: parseToken(token, "DRIFTGATE_TOKEN") });
}
