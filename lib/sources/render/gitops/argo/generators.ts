import { basename, dirname } from "node:path";
import {
  entriesAt,
  get,
  isObject,
  listAt,
  objectOf,
  textAt,
  type Json,
  type JsonObject,
} from "../../../../manifest/json";
import { keyText } from "../../../../manifest/json-text";
import { FetchError } from "../../../../model/error";
import { documentsOf } from "../../inputs";
import { baseOf, isGlob, looseGlob, pathGlob } from "../globs";
import type { Scope } from "../scope";
import { listing } from "../tree";
import { objectAt, textsAt } from "../values";

/** The parameters of each Application, nested as a Go template sees them. */
export async function parametersOf(generator: Json, isGo: boolean, scope: Scope): Promise<JsonObject[]> {
  const { list, git } = objectAt(generator);
  if (list) {
    const more = documentsOf(Buffer.from(textAt(list, "elementsYaml") ?? ""), "`elementsYaml`").flat();
    return [...listAt(list, "elements"), ...more].filter(isObject);
  }
  if (git) return fromGit(objectAt(git), isGo, scope);
  const [name = "empty"] = Object.keys(objectAt(generator)).filter((key) => key !== "selector");
  throw new FetchError(`Driftgate follows the list and git generators, but not the ${name} generator.`);
}

async function fromGit(git: JsonObject, isGo: boolean, scope: Scope): Promise<JsonObject[]> {
  const tree = await scope.repository(textAt(git, "repoURL") ?? "", textAt(git, "revision"));
  const inputs = await tree.open();
  const byFolder = listAt(git, "directories").length > 0;
  const entries = listAt(git, byFolder ? "directories" : "files").map((entry) => {
    const glob = textAt(entry, "path") ?? "";
    // For files Argo CD asks `git ls-files`, whose `*` crosses folders.
    const fits = byFolder ? pathGlob(glob.replace(/\*+/g, "*")) : looseGlob(glob);
    return { glob, fits, isExcluded: get(entry, "exclude") === true };
  });

  const found = new Set<string>();
  for (const { glob, fits } of entries.filter(({ isExcluded }) => !isExcluded)) {
    const enters = (path: string): boolean =>
      !byFolder || (!basename(path).startsWith(".") && path.split("/").length <= glob.split("/").length);
    const { files, folders } = await listing(inputs, isGlob(glob) ? baseOf(glob) : dirname(glob), enters);
    for (const path of (byFolder ? folders : files).filter(fits)) found.add(path);
  }
  const paths = [...found].filter((path) => !entries.some(({ fits, isExcluded }) => isExcluded && fits(path))).sort();
  scope.run.facts.add(`generated from ${paths.join()}`);

  const prefix = textAt(git, "pathParamPrefix");
  const sets: JsonObject[] = [];
  for (const path of paths) {
    const own = pathParameters(byFolder ? path : dirname(path), byFolder ? undefined : basename(path), isGo);
    const [content = {}] = byFolder ? [] : documentsOf(await inputs.add(path), tree.nameOf(path));
    const placed = !prefix ? own : isGo ? { [prefix]: own } : flattened({ [prefix]: own });
    for (const each of [content].flat()) sets.push({ ...(isGo ? objectAt(each) : flattened(each)), ...placed });
  }
  return sets;
}

function pathParameters(path: string, filename: string | undefined, isGo: boolean): JsonObject {
  const names = objectOf([
    ["basename", basename(path)],
    ["basenameNormalized", normalized(basename(path))],
    ["filename", filename],
    ["filenameNormalized", filename && normalized(filename)],
  ]);
  const segments = path.split("/");
  if (isGo) return { path: { ...names, path, segments } };
  return { ...flattened({ path: names }), ...objectOf(segments.map((name, index) => [`path[${index}]`, name])), path };
}

function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/g, "-")
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, "");
}

/** `{a: {b: [1]}}` as `{"a.b.0": "1"}`. */
export function flattened(value: Json): JsonObject {
  function entries(each: Json, path: string[]): [string, Json][] {
    if (typeof each !== "object" || each === null) return [[path.join("."), each === null ? "<nil>" : keyText(each)]];
    return Object.entries(each).flatMap(([key, child]) => entries(child, [...path, key]));
  }
  return objectOf(entries(value, []));
}

/** Whether a generator's `selector`, which is a label selector, keeps these parameters. */
export function isSelected(selector: Json | undefined, parameters: JsonObject): boolean {
  const flat = flattened(parameters);
  const fits = (expression: Json): boolean => {
    const [value, operator = ""] = [textAt(flat, textAt(expression, "key") ?? ""), textAt(expression, "operator")];
    const holds = value !== undefined && (!operator.endsWith("In") || textsAt(expression, "values").includes(value));
    return holds === ["In", "Exists"].includes(operator);
  };
  return (
    entriesAt(selector, "matchLabels").every(([key, value]) => get(flat, key) === value) &&
    listAt(selector, "matchExpressions").every(fits)
  );
}
