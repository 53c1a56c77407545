import { createHash, randomBytes } from "node:crypto";

export function randomSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** For a `randomSecret`, whose 256 bits need no salt or key. */
export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}
