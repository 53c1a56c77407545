/** Why manifests could not be had, in words that whoever sees the source may read. It has no `cause`, which may hold a secret. */
export class FetchError extends Error {
  override readonly name = "FetchError";
}
