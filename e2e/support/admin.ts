import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { parseJson, printJson } from "../../lib/manifest/json-text";

/** An object, or as much of one as addresses it. */
export interface Target {
  apiVersion: string;
  kind: string;
  metadata: { name?: string; namespace?: string };
}

export interface WriteOptions {
  /** The field manager. The default, `test-admin`, counts as a controller. */
  manager?: string;
  subresource?: string;
}

const PATCH_TYPES = {
  merge: "application/merge-patch+json",
  strategic: "application/strategic-merge-patch+json",
  json: "application/json-patch+json",
};

/**
 * A plain client for arranging and inspecting a cluster. It shares no code with lib/cluster, so that a fault there
 * cannot hide itself. A refusal throws an error with the server's `status` and `body`.
 */
export function adminClient(kubeconfig: string) {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const { server, "certificate-authority": certificate } = clusters[0].cluster;
  const agent = new Agent({ keepAlive: true, ca: readFileSync(certificate) });
  const resources = new Map();

  async function send(method: string, path: string, body?: unknown, type = "application/json") {
    const payload = body === undefined ? "" : printJson(body);
    const headers = {
      authorization: `Bearer ${users[0].user.token}`,
      "content-type": type,
      "content-length": Buffer.byteLength(payload),
    };
    const response = await new Promise((resolve, reject) => {
      request(server + path, { method, agent, headers }, resolve)
        .on("error", reject)
        .end(payload);
    });
    const raw = await text(response);
    const answer = response.headers["content-type"]?.includes("json") ? parseJson(raw) : raw;
    if (response.statusCode < 300) return answer;
    const error = new Error(`${method} ${path}: ${response.statusCode} ${answer.message ?? raw}`);
    throw Object.assign(error, { status: response.statusCode, body: answer });
  }

  async function collectionPath({ apiVersion, kind, metadata }: Target) {
    const base = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
    const key = `${base} ${kind}`;
    if (!resources.get(key)) {
      const served = (await send("GET", base)).resources;
      resources.set(
        key,
        served.find((resource) => resource.kind === kind && !resource.name.includes("/")),
      );
    }
    const resource = resources.get(key);
    if (!resource) throw Object.assign(new Error(`${apiVersion} has no kind ${kind}`), { status: 404 });
    return `${base}${resource.namespaced ? `/namespaces/${metadata.namespace ?? "default"}` : ""}/${resource.name}`;
  }

  async function objectPath(target: Target, subresource?: string) {
    const path = `${await collectionPath(target)}/${encodeURIComponent(target.metadata.name)}`;
    return subresource ? `${path}/${subresource}` : path;
  }

  const as = ({ manager = "test-admin" }: WriteOptions) => `?fieldManager=${encodeURIComponent(manager)}`;

  return {
    /** Any request, by its path. */
    send,

    /** The object, or null if there is none. */
    async get(target: Target, { subresource }: WriteOptions = {}) {
      try {
        return await send("GET", await objectPath(target, subresource));
      } catch (error) {
        if (error.status === 404) return null;
        throw error;
      }
    },

    async create(object: Target, options: WriteOptions = {}) {
      return send("POST", (await collectionPath(object)) + as(options), object);
    },

    /** Server-side apply, forced. */
    async apply(object: Target, options: WriteOptions = {}) {
      const path = `${await objectPath(object, options.subresource)}${as(options)}&force=true`;
      return send("PATCH", path, object, "application/apply-patch+yaml");
    },

    async patch(target: Target, type: keyof typeof PATCH_TYPES, patch: unknown, options: WriteOptions = {}) {
      return send("PATCH", (await objectPath(target, options.subresource)) + as(options), patch, PATCH_TYPES[type]);
    },

    async delete(target: Target) {
      return send("DELETE", await objectPath(target), { propagationPolicy: "Background" });
    },
  };
}

export type Admin = ReturnType<typeof adminClient>;
