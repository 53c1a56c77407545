import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, sep } from "node:path";
import { ROUTES } from "../../lib/api/operations";
import { API_PREFIX } from "../../lib/api/route";

const APP = new URL("../../app/", import.meta.url);

const filesNamed = (name: string) =>
  readdirSync(APP, { recursive: true }).filter((file) => basename(file).split(".")[0] === name);

function pathOf(file: string) {
  const segments = dirname(file)
    .split(sep)
    .filter((part) => !/^[.(]/.test(part));
  return `/${segments.join("/")}`.replace(/\[(\w+)\]/g, "{$1}");
}

/** As `GET /api/v1/objects/{id}`: what Next's route files serve, with the API's catch-all spelt out as its operations. */
export function appRoutes() {
  return fileRoutes().flatMap((served) => {
    const [method, path] = served.split(" ");
    if (path !== `${API_PREFIX}/[...path]`) return served;
    return ROUTES.filter((route) => route.startsWith(`${method} `)).map((route) =>
      route.replace(" ", ` ${API_PREFIX}`),
    );
  });
}

function fileRoutes() {
  return filesNamed("route").flatMap((file) =>
    (readFileSync(new URL(file, APP), "utf8").match(/^export (\{[^}]*\}|.*)/gm) ?? [])
      .flatMap((exported) => exported.match(/\b[A-Z]{3,}\b/g) ?? [])
      .map((method) => `${method} ${pathOf(file)}`),
  );
}

export function appPages() {
  return filesNamed("page").map(pathOf);
}
