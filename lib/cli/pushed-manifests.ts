import { ApiError } from "../api/error";
import { decodeText, ManifestError, readDocuments, readManifests, type Manifest } from "../manifest/parse";
import { giveWay } from "../sources/give-way";

const NOTHING =
  "The body holds no manifests, which is what a failed render gives, so the source is unchanged. " +
  'To empty it, push {"apiVersion": "v1", "kind": "List", "items": []}.';

/** The manifests in a push's body, read without stalling pages. */
export async function manifestsIn(body: Uint8Array): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  try {
    const text = decodeText(body);
    for (const manifest of readManifests(text)) {
      manifests.push(manifest);
      await giveWay();
    }
    if (manifests.length === 0 && readDocuments(text).next().done) throw new ManifestError(NOTHING);
  } catch (error) {
    throw error instanceof ManifestError ? new ApiError("invalid-manifest", error.message, { ...error.origin }) : error;
  }
  return manifests;
}
