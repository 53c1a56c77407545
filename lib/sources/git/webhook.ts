import { createHmac } from "node:crypto";
import { credentialFor, readSecret, type FetchAccess } from "../../config/credentials";
import { ApiError } from "../../model/error";
import type { Delivery } from "../../model/records";
import { findSource } from "../../store/sources";
import type { Reader } from "../../store/store";
import { isSameSecret } from "../../store/vault";

/** A missing source, one without a webhook and a wrong signature fail alike. */
export async function checkDelivery(
  reader: Reader,
  access: FetchAccess,
  name: string,
  delivery: Delivery,
): Promise<void> {
  const source = await findSource(reader, name);
  if (source?.type === "git" && source.webhook !== undefined) {
    const { secret } = credentialFor(access, source.webhook, "webhook", source.url);
    if (isGenuine(delivery, await readSecret(secret))) return;
  }
  throw new ApiError("unauthenticated", "The delivery is not signed with this source's webhook secret.");
}

/** The body is never parsed: a delivery only says that it is time to look. */
export function isGenuine({ body, signature, token }: Delivery, secret: string): boolean {
  if (signature === null) return token !== null && isSameSecret(token, secret);
  return isSameSecret(signature, `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
}
