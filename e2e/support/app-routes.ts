import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, sep } from "node:path";

const APP = new URL("../../app/", import.meta.url);

const filesNamed = (name: string) =>
  readdirSync(APP, { recursive: true }).filter((file) => basename(file).split(".")[0] === name);

function pathOf(file: string) {
  const segments = dirname(file)
    .split(sep)
    .filter((part) => !/^[.(]/.test(part));
  return `/${segments.join("/")}`.replace(/\[(\w+)\]/g, "{$1}");
}

/** As `GET /api/v1/objects/{id}`, from the files that Next serves. */
export function appRoutes() {
  return filesNamed("route").flatMap((file) =>
    [...readFileSync(new URL(file, APP), "utf8").matchAll(/^export .*?\b([A-Z]{3,})\b/gm)].map(
      ([, method]) => `${method} ${pathOf(file)}`,
    ),
  );
}

export function appPages() {
  return filesNamed("page").map(pathOf);
}
