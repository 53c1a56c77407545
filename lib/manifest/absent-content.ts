import { ManifestError } from "./origin";

const LFS_POINTER = /^(\xef\xbb\xbf)?version \S+\/spec\/v1\r?\n(ext-.*\r?\n)*oid sha256:[0-9a-f]{64}\r?\nsize \d+\s*$/;
const GIT_CRYPT = "\0GITCRYPT\0";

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
