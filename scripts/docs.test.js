import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const inDocs = readdirSync(join(root, "docs"), { recursive: true }).map((file) => join("docs", file));
/** A link to anything else, such as the chart or the source, would be dead in the installed package. */
const installed = ["README.md", "CHANGELOG.md", ...inDocs];
const pages = installed.filter((file) => file.endsWith(".md"));

const read = (page) => readFileSync(join(root, page), "utf8");
const proseOf = (page) => read(page).replace(/^ *```.*?^ *```/gms, "");
const capturesOf = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

function linksOf(page) {
  return capturesOf(proseOf(page), /\]\((?!https?:)([^)]+)\)/g).map((link) => {
    const [path, anchor] = link.split("#");
    return { link, file: path ? join(dirname(page), path) : page, anchor };
  });
}

/** The anchors that GitHub and npm give to a page's headings. */
function anchorsOf(page) {
  return capturesOf(proseOf(page), /^#+ (.*)$/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to an installed file, and to a heading that it has", () => {
  const resolves = ({ file, anchor }) => installed.includes(file) && (!anchor || anchorsOf(file).includes(anchor));
  const dead = pages.flatMap((page) =>
    linksOf(page).flatMap((link) => (resolves(link) ? [] : `${page}: ${link.link}`)),
  );
  expect(dead).toEqual([]);
});

test("the README lists every page", () => {
  const rows = capturesOf(read("README.md"), /^\| \[.*?\]\((.*?)\)/gm);
  expect(rows.toSorted()).toEqual(inDocs.filter((file) => file.endsWith(".md")).toSorted());
});

test("every file or folder of the repository that a page names exists", () => {
  const missing = pages.flatMap((page) =>
    capturesOf(proseOf(page), /`((?:app|components|deploy|e2e|lib|scripts|\.ci|\.config)\/[^`\s*]*)`/g)
      .filter((path) => !existsSync(join(root, path)))
      .map((path) => `${page}: ${path}`),
  );
  expect(missing).toEqual([]);
});
