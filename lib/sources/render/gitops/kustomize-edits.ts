import { join } from "node:path";
import { isEmpty, objectOf, textAt, type Json, type JsonObject } from "../../../manifest/json";
import { FetchError } from "../../../model/error";
import type { Inputs } from "../inputs";
import { kustomizationIn } from "../kustomization";
import { overlay } from "./tree";
import { valuesIn } from "./values";

/** Sets fields of a folder's kustomization, in the inputs alone. A field for which `edit` has nothing stays as it is. */
export async function editKustomization(
  inputs: Inputs,
  folder: string,
  edit: (content: JsonObject) => Record<string, Json | undefined>,
): Promise<void> {
  const file = await kustomizationIn(inputs, folder);
  if (file === undefined) throw new FetchError(`There is no kustomization.yaml in ${folder}.`);
  const content = valuesIn(await inputs.add(file), file);
  const changes = Object.entries(edit(content)).filter(([, value]) => !isEmpty(value));
  overlay(inputs, file, objectOf([...Object.entries(content), ...changes]));
}

/** Each of `more` takes the place of the item of its name, or else comes last. */
export function withItems(items: Json[], more: Json[]): Json[] {
  const all = [...items];
  for (const item of more) {
    const index = all.findIndex((other) => textAt(other, "name") === textAt(item, "name"));
    all[index < 0 ? all.length : index] = item;
  }
  return all;
}

/** Those of the paths from a folder at which there is something. An address counts as such. */
export async function existing(inputs: Inputs, folder: string, paths: string[]): Promise<string[]> {
  const found = await Promise.all(paths.map(async (path) => path.includes(":") || inputs.look(join(folder, path))));
  return paths.filter((_, index) => found[index]);
}
