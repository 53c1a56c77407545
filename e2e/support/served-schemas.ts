import type { Admin } from "./admin";

/** All that the planner reads of a schema. */
const KEYWORDS =
  /^(\$ref|allOf|oneOf|type|format|default|required|items|properties|additionalProperties|x-kubernetes-.*)$/;

function trimmed(schema) {
  const entries = Object.entries(schema)
    .filter(([keyword]) => KEYWORDS.test(keyword))
    .map(([keyword, value]) => {
      if (keyword === "$ref") return [keyword, value.split("/").pop()];
      if (keyword === "allOf") return [keyword, value.map(trimmed)];
      if (keyword === "items" || keyword === "additionalProperties") return [keyword, trimmed(value)];
      if (keyword !== "properties") return [keyword, value];
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, field]) => [name, trimmed(field)]))];
    });
  return Object.fromEntries(entries);
}

/** The built-in types that an API server publishes, as lib/kinds/schemas.json holds them. */
export async function servedSchemas(admin: Admin) {
  // The index is JSON, served as plain text.
  const { paths } = JSON.parse(await admin.send("GET", "/openapi/v3"));
  const definitions = {};
  for (const path of Object.keys(paths).filter((path) => /^(api|apis\/(\w+|[\w.]+\.k8s\.io))\/v\d+$/.test(path))) {
    Object.assign(definitions, (await admin.send("GET", `/openapi/v3/${path}`)).components?.schemas);
  }
  // These are never planned, and some name every group that the server happens to have.
  const isWanted = (name) =>
    /^io\.k8s\.(api|apimachinery|apiextensions-apiserver|kube-aggregator)\./.test(name) &&
    !/\.(\w*DeleteOptions|WatchEvent|Eviction)$|List$/.test(name);
  const names = Object.keys(definitions).filter(isWanted).sort();
  return Object.fromEntries(names.map((name) => [name, trimmed(definitions[name])]));
}
