import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { sharedSecret } from "../store/singletons";
import type { Store } from "../store/store";

const SHORTEST_SECRET = 32;

/** The secret from which every gate's path comes: the one given, or else one that all replicas share. */
export async function gateSecret(store: Store, given: string | undefined): Promise<string> {
  if (given === undefined) return sharedSecret(store, "gate secret", () => randomBytes(32).toString("base64url"));
  if (given.length >= SHORTEST_SECRET) return given;
  throw new Error(`DRIFTGATE_GATE_SECRET must hold at least ${SHORTEST_SECRET} characters.`);
}

/** Each gate has its own, so that one cluster cannot speak for another. The chart works out the same, and has no HMAC. */
export function pathOf(source: string, secret: string): string {
  return `/admit/${source}/${sha256(`${source}:${secret}`).toString("hex")}`;
}

/** The source whose path this is, or null. The time taken says nothing of the right path. */
export function sourceAt(path: string, secret: string): string | null {
  const source = path.split("/")[2] ?? "";
  return timingSafeEqual(sha256(path), sha256(pathOf(source, secret))) ? source : null;
}

function sha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
