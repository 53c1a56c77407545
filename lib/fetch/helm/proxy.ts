import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import type { JsonObject } from "../../manifest/json";
import { printJson } from "../../manifest/json-text";
import type { ClusterView, Lookup, Sight } from "./cluster-view";

const REFUSALS = { missing: [404, "NotFound"], denied: [403, "Forbidden"] } as const;

/**
 * Serves Helm on loopback for as long as `work` takes, so that it holds no credential and can only read. Its address
 * has a secret path, because other users of the machine can connect too. Throws whatever kept it from answering.
 */
export async function withProxy<Result>(
  view: ClusterView,
  lookUp: (lookup: Lookup) => Promise<Sight>,
  work: (address: string) => Promise<Result>,
): Promise<Result> {
  const prefix = `/${randomBytes(24).toString("hex")}`;
  const failures: unknown[] = [];

  async function answer({ method, url = "", headers }: IncomingMessage): Promise<Sight> {
    if (method !== "GET" || !url.startsWith(`${prefix}/`)) return { kind: "denied", reason: "" };
    const [path = ""] = url.slice(prefix.length).split("?");
    const discovery = view.discovery(path, ["/api", "/apis"].includes(path) ? headers.accept : undefined);
    if (discovery) return discovery;
    const lookup = await view.lookupAt(path);
    return lookup ? lookUp(lookup) : { kind: "missing" };
  }

  const server = createServer((request, response) => {
    void answer(request)
      .catch((error: unknown): Sight => (failures.push(error), { kind: "denied", reason: "" }))
      .then((sight) => {
        const [code, reason] = sight.kind === "found" ? [200, ""] : REFUSALS[sight.kind];
        const status = { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message: reason };
        const body = sight.kind === "found" ? sight.body : status;
        response.writeHead(code, { "Content-Type": contentTypeOf(body) }).end(printJson(body));
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const [outcome] = await Promise.allSettled([
    work(`http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`),
  ]);
  server.close().closeAllConnections();
  if (failures.length > 0) throw failures[0];
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** Clients tell aggregated discovery from the older form by this alone. */
function contentTypeOf({ kind, apiVersion }: JsonObject): string {
  if (kind !== "APIGroupDiscoveryList" || typeof apiVersion !== "string") return "application/json";
  const [group, version] = apiVersion.split("/");
  return `application/json;g=${group};v=${version};as=${kind}`;
}
