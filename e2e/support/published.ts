import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { packedChart, sha256 } from "./archives";

export * from "./archives";

/** A web server on loopback, until the test ends. `paths` holds bodies, or functions that answer for themselves. */
export async function serveFiles(paths = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    requests.push({ path: pathname, authorization: request.headers.authorization });
    const found = paths[pathname];
    if (typeof found === "function") return found(request, response);
    const etag = `"${sha256(found ?? "")}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304).end();
    response.writeHead(found === undefined ? 404 : 200, { etag }).end(found);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, paths, requests, close };
}

export const redirectTo = (location) => (_request, response) => response.writeHead(302, { location }).end();

/** A chart repository at /charts, whose index is laid out as Helm's is. `stated` replaces parts of a version's entry. */
export async function serveCharts(charts: Record<string, string[]> = {}) {
  const server = await serveFiles();
  const entries = {};
  function publish(name, version, { archive = packedChart(name, version), ...stated } = {}) {
    const { digest = sha256(archive), url = `${name}-${version}.tgz` } = stated;
    server.paths[`/charts/${name}-${version}.tgz`] = archive;
    entries[name] = {
      ...entries[name],
      [version]: `  - digest: ${digest}\n    urls:\n    - ${url}\n    version: ${version}\n`,
    };
    const parts = Object.entries(entries).map(([each, versions]) => `  ${each}:\n${Object.values(versions).join("")}`);
    server.paths["/charts/index.yaml"] =
      `apiVersion: v1\nentries:\n${parts.join("")}generated: "2020-01-01T00:00:00Z"\n`;
  }
  for (const [name, versions] of Object.entries(charts)) for (const version of versions) publish(name, version);
  const downloads = () => server.requests.filter(({ path }) => path.endsWith(".tgz")).length;
  return { ...server, origin: server.url, url: `${server.url}/charts`, publish, downloads };
}
