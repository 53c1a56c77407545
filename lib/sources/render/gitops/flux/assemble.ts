import { mkdtemp } from "node:fs/promises";
import { basename, join, normalize, relative } from "node:path";
import { FetchError } from "../../../../model/error";
import { Inputs } from "../../inputs";
import { baseOf, isGlob, pathGlob } from "../globs";
import type { Scope } from "../scope";
import { fromTop, listing, overlay, type Tree } from "../tree";
import { merged, valuesIn } from "../values";
import { ignoreRules } from "./ignore";

/** One step of an ArtifactGenerator, which works as `cp -r` does, or one of a GitRepository's `include`. */
export interface Copy {
  tree: Tree & { ignore?: string[] };
  /** A file, a folder or a glob. */
  from: string;
  /** With a slash at its end, a folder to copy into. */
  to: string;
  /** A folder's contents are copied, and not the folder. */
  isContents?: boolean;
  exclude?: string[];
  strategy?: string | undefined;
}

/** Puts files from several sources together. Each keeps the name that it has in its own. */
export async function assembled(copies: Copy[], scope: Scope): Promise<Tree> {
  scope.run.spend();
  const result = new Inputs(await mkdtemp(join(scope.run.scratch, "artifact-")));
  const names = new Map<string, string>();
  for (const copy of copies) {
    const { tree, exclude = [], strategy = "Overwrite" } = copy;
    if (!["Overwrite", "Merge"].includes(strategy)) throw new FetchError(`Driftgate cannot copy by ${strategy}.`);
    const inputs = await tree.open();
    const isIgnored = ignoreRules(inputs, [{ folder: ".", lines: tree.ignore ?? [] }]);
    const excluded = exclude.map((glob) => pathGlob(glob.includes("/") ? glob : `**/${glob}`));
    for (const { path, inner, target } of await pairsOf(inputs, copy)) {
      if (excluded.some((fits) => fits(path) || fits(inner)) || (await isIgnored(path, false))) continue;
      if (target.split("/")[0] === "..") throw new FetchError(`${copy.to} is outside the artifact.`);
      const [before, bytes] = [result.files.get(target), await inputs.add(path)];
      const isMerged = before && strategy === "Merge";
      overlay(result, target, isMerged ? merged(valuesIn(before, target), valuesIn(bytes, path)) : bytes);
      names.set(target, tree.nameOf(path));
    }
  }
  await result.copyTo(result.root).catch(() => {
    throw new FetchError("The artifact could not be put together. One path may be both a file and a folder.");
  });
  const { root } = result;
  return { open: () => Promise.resolve(new Inputs(root)), nameOf: (path) => names.get(path) ?? path };
}

async function pairsOf(inputs: Inputs, copy: Copy): Promise<{ path: string; inner: string; target: string }[]> {
  const from = fromTop(copy.from);
  const to = normalize(`./${copy.to}`);
  if (!isGlob(from) && (await inputs.look(from))?.isFile())
    return [{ path: from, inner: basename(from), target: to.endsWith("/") ? join(to, basename(from)) : to }];
  const base = isGlob(from) ? baseOf(from) : from;
  const fits = isGlob(from) ? pathGlob(from) : () => true;
  const files = (await listing(inputs, base)).files.filter(fits);
  if (files.length === 0) throw new FetchError(`There is nothing to copy at ${from}.`);
  const into = isGlob(from) || copy.isContents ? to : join(to, basename(from));
  return files.map((path) => ({ path, inner: relative(base, path), target: join(into, relative(base, path)) }));
}
