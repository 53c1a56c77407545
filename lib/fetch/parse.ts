import type { Json } from "../manifest/json";
import { decodeText, readDocuments, readManifests, type Manifest } from "../manifest/parse";
import { mapInSlices } from "../pace/give-way";

/** Pauses now and then, so that pages are served meanwhile. */
export function manifestsOf(text: string, file?: string): Promise<Manifest[]> {
  return mapInSlices(readManifests(text, file), (manifest) => manifest);
}

export function documentsOf(bytes: Buffer, file: string): Json[] {
  return [...readDocuments(decodeText(bytes, file), file)].map(({ value }) => value);
}
