import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { get, listAt, textAt } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import { withAncestors } from "../../ancestors";
import type { Inputs } from "../inputs";
import { baseOf, isGlob } from "./globs";
import { fromTop } from "./tree";

/** Where in the inputs the paths of a repository start, and the branches that its files stand for. */
export interface Checkout {
  top: string;
  refs: string[];
}

/**
 * For a folder on disk, which may lie anywhere in a checkout, or in a copy of one that has no `.git`. Work in a
 * checkout is on its way to the main branch, so it stands for that too.
 */
export async function checkoutAround(inputs: Inputs, folder: string, roots: Manifest[]): Promise<Checkout> {
  const refs = ["HEAD", "main", "master"];
  const paths = roots.flatMap(pathsIn).filter((path) => path !== "." && !path.startsWith(".."));
  const holdsPaths = async (top: string): Promise<boolean> =>
    (await Promise.all(paths.map((path) => exists(join(inputs.root, top, path))))).includes(true);

  let nearest: string | undefined;
  for (const top of withAncestors(folder)) {
    if (nearest === undefined && (await holdsPaths(top))) nearest = top;
    const git = join(inputs.root, top, ".git");
    if (!(await exists(git))) continue;
    const names = await Promise.all(["HEAD", "refs/remotes/origin/HEAD"].map((file) => branchIn(join(git, file))));
    return { top: (await holdsPaths(top)) ? top : (nearest ?? top), refs: [...refs, ...names.flat()] };
  }
  return { top: nearest ?? folder, refs };
}

function exists(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}

async function branchIn(file: string): Promise<string[]> {
  const text = await readFile(file, "utf8").catch(() => "");
  return /^ref: refs\/(?:heads|remotes\/origin)\/(.+)/.exec(text)?.slice(1) ?? [];
}

/** The paths in a repository that an object names. */
function pathsIn({ object }: Manifest): string[] {
  const spec = get(object, "spec");
  const generated = listAt(spec, "generators").flatMap((generator) => [
    ...listAt(generator, "git", "directories"),
    ...listAt(generator, "git", "files"),
  ]);
  const holders = [spec, get(spec, "source"), ...listAt(spec, "sources"), ...generated];
  const copies = listAt(spec, "artifacts").flatMap((artifact) => listAt(artifact, "copy"));
  const valueFiles = holders.flatMap((holder) => listAt(holder, "helm", "valueFiles"));
  const templated = textAt(spec, "template", "spec", "source", "path");
  return [
    ...holders.flatMap((holder) => textAt(holder, "path") ?? []),
    ...(templated === undefined ? [] : [templated]),
    ...(textAt(spec, "chart", "spec", "chart")?.match(/.*\/.*/) ?? []),
    ...copies.flatMap((copy) => textAt(copy, "from")?.replace(/^@[^/]*/, "") ?? []),
    ...valueFiles.flatMap(
      (file) =>
        textAt(file)
          ?.match(/(?<=^\$[^/]+\/).*/)
          ?.map(dirname) ?? [],
    ),
  ].map((path) => fromTop(isGlob(path) ? baseOf(path) : path));
}
