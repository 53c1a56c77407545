import { dirname, join, relative } from "node:path";
import { withAncestors } from "../../../ancestors";
import { pathGlob } from "../globs";
import type { Inputs } from "../../inputs";

/** Whether Flux leaves a file or folder out of its copy of a repository. */
export type IsIgnored = (path: string, isFolder: boolean) => Promise<boolean>;

/** Lines as in .gitignore, which speak of what is under a folder. */
interface Lines {
  folder: string;
  lines: string[];
}

type Rule = (path: string, isFolder: boolean) => boolean | undefined;

const DEFAULTS = [
  ".gitignore .gitmodules .gitattributes *.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/",
  ".travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml",
  ".goreleaser.yml .sops.yaml .flux.yaml",
].flatMap((line) => line.split(" "));

/** Flux's own list, then each .sourceignore on the way to a path, then `more`. The last line that fits decides. */
export function ignoreRules(inputs: Inputs, more: Lines[]): IsIgnored {
  const [first, last] = [rulesOf({ folder: ".", lines: DEFAULTS }), more.flatMap(rulesOf)];
  const known = new Map<string, Rule[]>();
  async function rulesIn(folder: string): Promise<Rule[]> {
    const file = join(folder, ".sourceignore");
    const text = (await inputs.look(file))?.isFile() ? (await inputs.add(file)).toString() : "";
    return rulesOf({ folder, lines: text.replace(/^\uFEFF/, "").split("\n") });
  }
  return async (path, isFolder) => {
    const folders = withAncestors(dirname(path)).reverse();
    for (const folder of folders) if (!known.has(folder)) known.set(folder, await rulesIn(folder));
    const rules = [...first, ...folders.flatMap((folder) => known.get(folder) ?? []), ...last];
    return rules.map((rule) => rule(path, isFolder)).findLast((verdict) => verdict !== undefined) ?? false;
  };
}

function rulesOf({ folder, lines }: Lines): Rule[] {
  return lines
    .map((line) => line.trimEnd())
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => {
      const glob = line.replace(/^!/, "").replace(/\/$/, "");
      const fits = pathGlob(glob.includes("/") ? glob.replace(/^\//, "") : `**/${glob}`);
      return (path, isFolder) => {
        const inner = relative(folder, path);
        if (inner.startsWith("../")) return undefined;
        const candidates = withAncestors(inner).slice(line.endsWith("/") && !isFolder ? 1 : 0, -1);
        return candidates.some(fits) ? !line.startsWith("!") : undefined;
      };
    });
}
