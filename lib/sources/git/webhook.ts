import { createHmac } from "node:crypto";
import { credentialFor, readSecret } from "../../config/credentials";
import type { FetchAccess } from "../../config/fetch-access";
import { isSameRepository } from "../../config/prefixes";
import { ApiError } from "../../model/error";
import { allSources, findSource } from "../../store/sources";
import type { Reader } from "../../store/store";
import { isSameSecret } from "../../store/vault";

/** As the Standard Webhooks specification advises. */
const TOLERANCE_SECONDS = 5 * 60;

/** A call of a source's webhook. */
interface Delivery {
  body: Uint8Array;
  headers: Pick<Headers, "get">;
}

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

/** The body is never parsed: a delivery only says that it is time to look. GitLab may send two proofs, of two secrets. */
export function isGenuine(delivery: Delivery, secret: string): boolean {
  const { body, headers } = delivery;
  // GitHub, Gitea and Forgejo send the first, and Bitbucket the second.
  const signature = headers.get("x-hub-signature-256") ?? headers.get("x-hub-signature");
  if (signature !== null)
    return isSameSecret(signature, `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
  const token = headers.get("x-gitlab-token");
  return (token !== null && isSameSecret(token, secret)) || hasStandardSignature(delivery, secret);
}

/** Standard Webhooks, which GitLab follows when it is given a signing token. */
function hasStandardSignature({ body, headers }: Delivery, secret: string): boolean {
  const [id, timestamp, signatures] = ["id", "timestamp", "signature"].map((part) => headers.get(`webhook-${part}`));
  if (!id || !timestamp || !signatures || !secret.startsWith("whsec_")) return false;
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  const isRecent = Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS;
  const expected = `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
  return key.length > 0 && isRecent && signatures.split(" ").some((each) => isSameSecret(each, expected));
}

/** The sources that read the same repository as this one, itself included, in a list for each cluster. */
export async function sourcesBeside(reader: Reader, name: string): Promise<[string, ...string[]][]> {
  const sources = (await allSources(reader)).filter((source) => source.type === "git");
  const url = sources.find((source) => source.name === name)?.url ?? "";
  const lists = new Map<string, [string, ...string[]]>();
  for (const source of sources.filter((each) => isSameRepository(each.url, url)))
    lists.set(source.cluster, [source.name, ...(lists.get(source.cluster) ?? [])]);
  return [...lists.values()];
}
