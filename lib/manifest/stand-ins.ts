import { isObject, objectOf, textAt, type Json } from "./json";
import { ManifestError } from "./origin";

const MARK = "ENC[AES256_GCM,data:";
const CIPHERTEXT = /ENC\[AES256_GCM,data:[\w+/=-]*[,\]]/;
/** What `flux build` prints in place of an encrypted value. */
const WITHHELD = ["**SOPS**", btoa("**SOPS**")];
/** The mark in base64, at each of the three offsets that it can have there. */
const ENCODED_MARK = new RegExp(
  [0, 1, 2].map((offset) => btoa(MARK.slice(offset, offset + 18)).replace(/./g, "[$&]\\s*")).join("|"),
);

const LFS_POINTER = /^(\xef\xbb\xbf)?version \S+\/spec\/v1\r?\n(ext-.*\r?\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\s*$/;
const GIT_CRYPT = "\0GITCRYPT\0";

/** Whether SOPS encrypted this text or a part of it, be that in base64. */
export function holdsCiphertext(text: string): boolean {
  return text.length < MARK.length ? WITHHELD.includes(text) : CIPHERTEXT.test(text) || ENCODED_MARK.test(text);
}

/** A file that SOPS encrypted whole does not show what it holds, so its ciphertext stands for the identity that it lacks. */
export function withSealedIdentity(document: Json): Json {
  if (!isObject(document) || !holdsCiphertext(textAt(document, "sops", "mac") ?? "")) return document;
  const sealed = [textAt(document, "data"), textAt(document, "sops", "mac")].find((text) =>
    holdsCiphertext(text ?? ""),
  );
  const unknown = `${sealed?.slice(0, 2 * MARK.length).replace(/,iv:.*|\]$/, "") ?? ""}]`;
  const metadata = isObject(document.metadata) ? document.metadata : {};
  return objectOf([
    ...Object.entries(document),
    ["apiVersion", document.apiVersion ?? unknown],
    ["kind", document.kind ?? unknown],
    ["metadata", { ...metadata, name: metadata.name ?? unknown }],
  ]);
}

/** Why a file's bytes only stand for its content, or null if they are that content. */
export function whyNotContent(bytes: Uint8Array): string | null {
  const head = String.fromCharCode(...bytes.subarray(0, 1024));
  if (head.startsWith(GIT_CRYPT))
    return "The file is encrypted by git-crypt, and Driftgate has no key. Unlock it, and push the manifests instead.";
  return LFS_POINTER.test(head)
    ? "The file is a Git LFS pointer, and Driftgate does not fetch its content. Commit the file itself instead."
    : null;
}

export function refuseStandIn(bytes: Uint8Array, file?: string): void {
  const why = whyNotContent(bytes);
  if (why !== null) throw new ManifestError(why, file);
}
