import { parseJson, printJson } from "../../lib/manifest/json-text";
import { until } from "./until";

/** Driftgate's HTTP API, as a script would use it. Paths are under /api/v1. `token` may also be a session's headers. */
export function apiClient(url: string, token: string | Record<string, string>) {
  const credentials = typeof token === "string" ? { authorization: `Bearer ${token}` } : token;
  /** The answer whatever its status. Text is sent as YAML, anything else as JSON. */
  async function request(method: string, path: string, body?: unknown) {
    const isText = typeof body === "string";
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { ...credentials, "content-type": isText ? "application/yaml" : "application/json" },
      body: isText || body === undefined ? body : printJson(body),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? parseJson(text) : null };
  }

  /** The body of a successful answer. Any other throws. */
  async function call(method: string, path: string, body?: unknown) {
    const answer = await request(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${printJson(answer.body)}`);
    return answer.body;
  }

  const get = (path: string) => call("GET", path);

  /** The one object that matches filters such as `{kind, name}`, with its plan. */
  async function object(filter: Record<string, string>) {
    const { items } = await get(`/objects?${new URLSearchParams(filter)}`);
    if (items.length !== 1) throw new Error(`${items.length} objects match ${printJson(filter)}`);
    return get(`/objects/${items[0].id}`);
  }

  return {
    request,
    call,
    get,
    object,

    /** Creates or replaces a push source, and gives it these manifests: YAML text, or objects. */
    async push(source: string, manifests: string | object[], settings: object = {}) {
      await call("PUT", `/sources/${source}`, { type: "push", ...settings });
      const body = typeof manifests === "string" ? manifests : { apiVersion: "v1", kind: "List", items: manifests };
      return call("PUT", `/sources/${source}/manifests`, body);
    },

    /** The open reconciliation of the one object that matches, once it has one. */
    async reconciliation(filter: Record<string, string>) {
      const id = await until(
        `a reconciliation of ${printJson(filter)}`,
        async () => (await object(filter)).reconciliationId,
      );
      return get(`/reconciliations/${id}`);
    },

    /** Approves, confirming by name, and gives the reconciliation once the write is settled. */
    async approve({ id, digest, object }) {
      await call("POST", `/reconciliations/${id}/approve`, { digest, confirm: object.name });
      return until(`the write of ${object.name}`, async () => {
        const now = await get(`/reconciliations/${id}`);
        return !["approved", "applying"].includes(now.state) && now;
      });
    },
  };
}
