import { basename, join } from "node:path";
import { get, isObject, listAt, textAt, type JsonObject } from "../../../../manifest/json";
import { keyText } from "../../../../manifest/json-text";
import { FetchError } from "../../../../model/error";
import type { Inputs } from "../../inputs";
import type { RenderOptions } from "../../recipe";
import type { Remotes } from "../../remotes";
import { baseOf, isGlob, pathGlob } from "../globs";
import { fromTop, listing, overlay, type Tree } from "../tree";
import { textsAt, valuesIn } from "../values";
import type { Expand } from "./environment";

interface Surroundings {
  /** Of the chart's repository. */
  reader: Inputs;
  expand: Expand;
  /** The source with this `ref`. */
  referred: (ref: string) => Promise<Tree | undefined>;
  remotes: Remotes;
}

/** Linux takes no longer argument. */
const LONGEST_FLAG = 128_000;

/** What a source's `helm` comes to. Its files of values are put among the inputs, beside the chart. */
export async function helmOptionsOf(
  inputs: Inputs,
  folder: string,
  helm: JsonObject,
  surroundings: Surroundings,
): Promise<Pick<RenderOptions, "helm" | "helmFlags">> {
  const valuesFiles: string[] = [];
  for (const entry of textsAt(helm, "valueFiles")) {
    const files = await filesAt(entry, folder, surroundings);
    if (files.length === 0 && helm.ignoreMissingValueFiles !== true)
      throw new FetchError(`There is no file of values at ${entry}.`);
    for (const [path, bytes] of files) {
      const beside = `../values ${valuesFiles.length + 1}/${basename(path)}`;
      overlay(inputs, join(folder, beside), bytes);
      valuesFiles.push(beside);
    }
  }
  const values = isObject(helm.valuesObject) ? helm.valuesObject : valuesIn(textAt(helm, "values") ?? "", "`values`");

  const helmFlags = listAt(helm, "parameters").map((parameter) => {
    const value = surroundings.expand(keyText(get(parameter, "value") ?? ""));
    const escaped = /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, "\\,");
    // Image Updater writes it in lower case, and Argo CD reads either.
    const isText = ["forceString", "forcestring"].some((key) => get(parameter, key) === true);
    return `--set${isText ? "-string" : ""}=${textAt(parameter, "name")}=${escaped}`;
  });
  for (const parameter of listAt(helm, "fileParameters")) {
    const path = textAt(parameter, "path") ?? "";
    const [file] = await filesAt(path, folder, surroundings);
    if (!file) throw new FetchError(`There is no file at ${path}.`);
    helmFlags.push(`--set-literal=${textAt(parameter, "name")}=${file[1].toString()}`);
  }
  if (helmFlags.some((flag) => flag.includes("\0")) || Buffer.byteLength(helmFlags.join()) > LONGEST_FLAG)
    throw new FetchError("Its parameters are not text, or are longer than the limit of 128 kB.");
  return { helm: { releaseName: textAt(helm, "releaseName") || undefined, valuesFiles, values }, helmFlags };
}

/** A path starts at the chart, at the top of its repository after `/`, and at the top of another after `$ref/`. */
async function filesAt(entry: string, folder: string, surroundings: Surroundings): Promise<[string, Buffer][]> {
  const { expand, referred, remotes } = surroundings;
  if (/^https?:\/\//.test(entry)) return [["values.yaml", await remotes.file(expand(entry))]];
  if (/^[\w+-]+:\/\//.test(entry)) throw new FetchError(`A plugin of Helm's reads ${entry}, and Driftgate runs none.`);
  const [, ref, rest = ""] = /^\$(?!ARGOCD_)([\w-]+)\/(.*)/.exec(entry) ?? [];
  const other = ref === undefined ? undefined : await referred(ref);
  if (ref !== undefined && !other) throw new FetchError(`None of its sources has \`ref: ${ref}\`.`);
  const reader = other ? await other.open() : surroundings.reader;
  const path = other || entry.startsWith("/") ? fromTop(expand(other ? rest : entry)) : join(folder, expand(entry));
  const isFile = (await reader.look(path))?.isFile();
  const paths = isFile
    ? [path]
    : isGlob(path)
      ? (await listing(reader, baseOf(path))).files.filter(pathGlob(path))
      : [];
  const files: [string, Buffer][] = [];
  for (const each of paths) files.push([each, await reader.add(each)]);
  return files;
}
