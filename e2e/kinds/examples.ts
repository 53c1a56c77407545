import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseManifests } from "../../lib/manifest/parse";
import { kindOf } from "./built-in";

const FOLDER = join(import.meta.dirname, "examples");

/** A minimal and a full example of each kind, named so. `$NS` keeps the cluster-wide ones of two tests apart. */
export function placedExamples(kinds, namespace: string) {
  return readdirSync(FOLDER).flatMap((file) => {
    const text = readFileSync(join(FOLDER, file), "utf8").replaceAll("$NS", namespace);
    return parseManifests(text, file).map(({ object }) =>
      kindOf(kinds, object).namespaced ? { ...object, metadata: { ...object.metadata, namespace } } : object,
    );
  });
}
