import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { onTestFinished } from "vitest";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** A .tgz. An entry is text, an object to write as JSON, or `{ linkpath }`. No path is checked. */
export function tgz(files) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const { linkpath } = content;
    const body = Buffer.from(linkpath ? "" : typeof content === "string" ? content : JSON.stringify(content));
    const header = new Header({
      path,
      linkpath,
      size: body.length,
      mode: 0o644,
      type: linkpath ? "SymbolicLink" : "File",
    });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** A chart whose one ConfigMap, named for the chart, holds its version and the value `size`. */
export function packedChart(name: string, version: string, more = {}) {
  const data = `data:\n  version: "{{ .Chart.Version }}"\n  size: {{ .Values.size }}\n`;
  return tgz({
    [`${name}/Chart.yaml`]: { apiVersion: "v2", name, version },
    [`${name}/values.yaml`]: "size: small",
    [`${name}/templates/map.yaml`]: `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Chart.Name }}\n${data}`,
    ...more,
  });
}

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
