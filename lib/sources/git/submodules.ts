import type { GitSession } from "./session";

export interface Submodule {
  path: string;
  commit: string;
  /** As .gitmodules has it. */
  url: string | undefined;
}

/** What a commit's .gitmodules says, as addresses by path. */
export async function submoduleUrls({ git }: GitSession, commit: string): Promise<Map<string, string | undefined>> {
  const listed = await git(["config", "-z", "--no-includes", `--blob=${commit}:.gitmodules`, "--list"]);
  const settings = new Map(listed.split("\0").map((entry) => entry.split("\n") as [string, string]));
  const paths = [...settings].filter(([key]) => /^submodule\..*\.path$/.test(key));
  return new Map(paths.map(([key, path]) => [path.replace(/\/+$/, ""), settings.get(key.replace(/path$/, "url"))]));
}

/** An address that starts with `./` or `../` goes on from the parent repository's. */
export function submoduleUrl(parent: string, url: string): string {
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = "", path = ""] = /^(\w+:\/\/[^/]*\/|[^/]*:\/?|\/)(.*)$/s.exec(parent) ?? [];
  const names = path.split("/").filter(Boolean);
  for (const name of url.split("/")) {
    if (name === "..") names.pop();
    else if (name !== "." && name !== "") names.push(name);
  }
  return host + names.join("/");
}
