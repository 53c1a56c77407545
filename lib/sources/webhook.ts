import { ApiError } from "../api/error";
import type { Delivery } from "../api/contract";
import { credentialFor, readSecret, type FetchAccess } from "../fetch/access";
import { isGenuine } from "../fetch/webhook";
import { findSource } from "../store/sources";
import type { Reader } from "../store/store";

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
