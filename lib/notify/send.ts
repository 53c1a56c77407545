import { createHmac } from "node:crypto";
import type { Destination } from "../config/notifications";
import { readSecret } from "../fetch/access";
import { FetchError } from "../fetch/error";
import type { Letter } from "../store/outbox";
import type { Notice } from "./notice";
import { slackMessage } from "./slack";

export const TIMEOUT_MS = 10_000;

/** No `reason` holds the address, which may be a secret, or anything that the receiver said. */
export type Outcome =
  { kind: "delivered" } | { kind: "retry"; reason: string; afterMs?: number } | { kind: "refused"; reason: string };

/** These are about the letter itself, which would hold up all behind it. */
const HOPELESS = [400, 413, 422];

export async function send(destination: Destination, letter: Letter, signal: AbortSignal): Promise<Outcome> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const url = typeof destination.url === "string" ? destination.url : await readSecret(destination.url);
    const { body, headers } = await envelopeOf(destination, letter);
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", "user-agent": "driftgate", ...headers },
      // A redirect would lead to a place that the configuration does not name.
      redirect: "manual",
      signal: AbortSignal.any([signal, timeout]),
    });
    await response.body?.cancel();
    if (response.ok) return { kind: "delivered" };
    const reason = `It answered ${response.status}.`;
    if (HOPELESS.includes(response.status)) return { kind: "refused", reason };
    return { kind: "retry", reason, afterMs: Number(response.headers.get("retry-after")) * 1000 || undefined };
  } catch (error) {
    if (error instanceof FetchError) return { kind: "retry", reason: error.message };
    if (timeout.aborted) return { kind: "retry", reason: "It did not answer in time." };
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return { kind: "retry", reason: `It could not be reached (${cause?.code ?? name}).` };
  }
}

async function envelopeOf(
  destination: Destination,
  { id, notice }: Letter,
): Promise<{ body: string; headers?: Record<string, string> }> {
  if (destination.type === "slack") return { body: JSON.stringify(slackMessage(JSON.parse(notice) as Notice)) };
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", await readSecret(destination.secret)).update(`${id}.${timestamp}.${notice}`);
  return {
    body: notice,
    headers: {
      "driftgate-delivery": id,
      "driftgate-timestamp": timestamp,
      "driftgate-signature": `sha256=${signature.digest("hex")}`,
    },
  };
}
