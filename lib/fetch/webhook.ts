import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Delivery } from "../api/contract";

/** The body is never parsed: a delivery only says that it is time to look. */
export function isGenuine({ body, signature, token }: Delivery, secret: string): boolean {
  if (signature === null) return token !== null && same(token, secret);
  return same(signature, `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
}

function same(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}
