import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { Header } from "tar";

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
