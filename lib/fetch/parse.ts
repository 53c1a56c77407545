import { setImmediate } from "node:timers/promises";
import type { Json } from "../manifest/json";
import { decodeText, readDocuments, readManifests, type Manifest } from "../manifest/parse";

const BETWEEN_PAUSES = 20;

/** Pauses now and then, so that pages are served meanwhile. */
export async function manifestsOf(text: string, file: string): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const manifest of readManifests(text, file))
    if (manifests.push(manifest) % BETWEEN_PAUSES === 1) await setImmediate();
  return manifests;
}

export function documentsOf(bytes: Buffer, file: string): Json[] {
  return [...readDocuments(decodeText(bytes, file), file)].map(({ value }) => value);
}
