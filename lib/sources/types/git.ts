import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { normalize } from "node:path";
import { credentialFor, readSecret, type FetchAccess } from "../../config/credentials";
import { printJson } from "../../manifest/json-text";
import { ApiError } from "../../model/error";
import type { Delivery } from "../../model/records";
import { UNKNOWN_AUTHORS } from "../../model/why-not";
import { findSource } from "../../store/sources";
import type { Reader } from "../../store/store";
import { asSubmitter, authorsOf } from "../git/authors";
import { checkOut, resolveRef } from "../git/git";
import { openGit, type GitSettings } from "../git/session";
import { inScratchFolder } from "../program";
import { Inputs } from "../render/inputs";
import { prepareRendering } from "../render/render";
import { renderOptionsOf, type Fetched, type FetchingModule, type FetchOptions } from "./module";

/** A folder of a repository. It is polled, and its webhook asks for an early look. */
export const git: FetchingModule<GitSettings> = {
  fetch: fetchCommit,
  addressOf: ({ url, ref, path }) => ({ url, ref, path }),
  credentialsOf: ({ credential, webhook }) => ({ credential, webhook }),
  historyOf: ({ url, path }) => printJson([url, path]),
};

async function fetchCommit(settings: GitSettings, options: FetchOptions): Promise<Fetched | null> {
  const { access, declared, last, since, signal } = options;
  if (settings.webhook !== undefined) credentialFor(access, settings.webhook, "webhook", settings.url);
  return inScratchFolder(async (scratch) => {
    const session = await openGit(scratch, settings, access, declared);
    const { name, hash } = await resolveRef(session, settings.ref, signal);
    const stamp = stampOf(hash, settings);
    if (last?.stamp === stamp) return null;

    const checkout = await checkOut(session, scratch, name, settings, signal);
    const { email, ...commit } = checkout.commit;
    const inputs = new Inputs(checkout.root);
    const rendering = await prepareRendering(
      inputs,
      normalize(`${settings.path}/.`),
      renderOptionsOf(settings, options),
    );
    const authors =
      since === undefined
        ? undefined
        : await authorsOf(session, scratch, { name, hash: commit.hash, since, inputs }, signal);
    return {
      ...rendering,
      commit,
      stamp,
      provenance: {
        origin: { type: "git", renderer: rendering.renderer, commit },
        by: asSubmitter({ name: commit.author, email }),
        authors: authors === null ? [UNKNOWN_AUTHORS] : authors?.map(asSubmitter),
      },
    };
  });
}

function stampOf(hash: string, { path, renderer, helm, exclude = [], namespace }: GitSettings): string {
  return createHash("sha256")
    .update(printJson([hash, path, renderer ?? null, helm ?? null, exclude, namespace ?? null]))
    .digest("hex");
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

/** The body is never parsed: a delivery only says that it is time to look. */
export function isGenuine({ body, signature, token }: Delivery, secret: string): boolean {
  if (signature === null) return token !== null && same(token, secret);
  return same(signature, `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`);
}

function same(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}
