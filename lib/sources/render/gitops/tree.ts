import { join, normalize } from "node:path";
import type { Json } from "../../../manifest/json";
import { printYaml } from "../../../manifest/yaml";
import { FetchError } from "../../../model/error";
import type { Inputs } from "../inputs";

/** The files of a repository, a chart or an artifact. */
export interface Tree {
  /** A new reader, for one rendering. */
  open(): Promise<Inputs>;
  /** What a file is called on an object's page. */
  nameOf: (path: string) => string;
  /** The commit, if there is one. */
  revision?: () => string | undefined;
}

export function remoteTree(files: Pick<Tree, "open">, address: string, revision?: string): Tree {
  const label = address.replace(/^\w+:\/\/|^[^/]*@/g, "").replace(/(\.git)?\/*$/, "");
  return { open: () => files.open(), nameOf: (path) => join(label, path), revision: () => revision };
}

/** A path as Flux and Argo CD take it: from the top, whether or not it starts with a slash. */
export function fromTop(path: string = ""): string {
  return normalize(`./${path}/.`);
}

export async function requireFolder(inputs: Inputs, folder: string): Promise<void> {
  if (!(await inputs.look(folder))?.isDirectory()) throw new FetchError(`There is no folder at ${folder}.`);
}

const madeUp = new WeakSet<Buffer>();

/** Has a renderer read this in place of whatever is at the path. */
export function overlay(inputs: Inputs, path: string, content: Buffer | Json): void {
  const bytes = Buffer.from(Buffer.isBuffer(content) ? content : printYaml(content));
  madeUp.add(bytes);
  inputs.files.set(path, bytes);
}

export function isOverlaid(bytes: Buffer): boolean {
  return madeUp.has(bytes);
}

/** The paths under a folder, in order, with no file read. `enters` is asked of every entry. */
export async function listing(
  inputs: Inputs,
  folder: string,
  enters: (path: string) => boolean = () => true,
): Promise<{ files: string[]; folders: string[] }> {
  if (!(await inputs.look(folder))?.isDirectory()) return { files: [], folders: [] };
  const [entries, files] = [[] as string[], new Set<string>()];
  await inputs.addAll(
    folder,
    (name, path) => name !== ".git" && enters(path) && entries.push(path) > 0,
    () => (files.add(entries.at(-1) ?? ""), false),
  );
  return { files: [...files], folders: entries.filter((path) => !files.has(path)) };
}
