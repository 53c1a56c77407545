import { relative } from "node:path";
import { z } from "zod";
import { printJson } from "../../manifest/json-text";
import { decodeText, ManifestError, readDocuments, type Manifest, type Origin } from "../../manifest/parse";
import { ApiError } from "../../model/error";
import type { StatedCommit } from "../../model/records";
import type { Actor } from "../../store/audit";
import { asSubmitter } from "../git/authors";
import type { Load } from "../loader";
import { manifestsOf } from "../render/inputs";

const NOTHING =
  "The body holds no manifests, which is what a failed render gives, so the source is unchanged. " +
  'To empty it, push {"apiVersion": "v1", "kind": "List", "items": []}.';

/** Begins a last line that says where each object was read. To any other reader it is a comment. */
const ORIGINS = "\n# driftgate-origins: ";
const originsSchema = z.array(
  z.object({
    file: z.string().max(4096).optional(),
    document: z.int(),
    line: z.int(),
    repeatsKind: z.literal(true).optional(),
  }),
);

/** What a push loads. The commit is as its submitter stated it. */
export function pushed(manifests: readonly Manifest[], by: Actor, stated?: StatedCommit): Load {
  const commit = stated && { hash: stated.hash, author: stated.author, subject: stated.subject };
  const { email = "", author = "" } = stated ?? {};
  const authors = email === "" ? undefined : [asSubmitter({ name: author || email, email })];
  return { manifests, by, authors, origin: { type: "push", commit }, inputsHash: null };
}

/** A push's body. Files are named from the working directory, so that a CI runner's own folders are not shown. */
export function bodyOf(manifests: readonly Manifest[]): string {
  const origins = manifests.map(({ origin }) => ({ ...origin, file: origin.file && relative(".", origin.file) }));
  return manifests.map(({ object }) => printJson(object)).join("\n---\n") + ORIGINS + JSON.stringify(origins);
}

/** The manifests in a push's body, read without stalling pages. */
export async function manifestsIn(body: Uint8Array): Promise<Manifest[]> {
  try {
    const text = decodeText(body);
    const manifests = await manifestsOf(text);
    if (manifests.length === 0 && readDocuments(text).next().done) throw new ManifestError(NOTHING);
    return withOrigins(manifests, text);
  } catch (error) {
    throw error instanceof ManifestError ? new ApiError("invalid-manifest", error.message, { ...error.origin }) : error;
  }
}

function withOrigins(manifests: Manifest[], text: string): Manifest[] {
  const at = text.indexOf(ORIGINS);
  if (at < 0) return manifests;
  let origins: Origin[];
  try {
    origins = originsSchema.length(manifests.length).parse(JSON.parse(text.slice(at + ORIGINS.length)));
  } catch {
    throw new ManifestError("The last line must list a file, document and line for each object, or be left out.");
  }
  return manifests.map(({ object, origin }, index) => ({ object, origin: origins[index] ?? origin }));
}
