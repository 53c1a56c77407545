import { z } from "zod";
import { MIB } from "../../manifest/limits/limits";
import { RemoteError } from "../render/remotes";
import { call, httpUrl, sound, Unreachable, type Ask, type Reply } from "./http";
import { shown, withoutLogin, type Permit } from "./permit";

const MAX_TAG_PAGES = 100;
const ADDRESS = /^oci:\/\/([\w.-]+(?::\d+)?|\[[\da-f:]+\](?::\d+)?)((?:\/[a-z0-9][\w.-]*)+)$/i;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:|$)/;

const tokenSchema = z.object({ token: z.string().optional(), access_token: z.string().optional() });
const tagsSchema = z.object({ tags: z.array(z.string()).nullish() });

/** `oci://host/path/name`, in the one spelling that is checked and called. */
export function ociAddress(address: string): string {
  const plain = withoutLogin(address).replace(/(?<!:)\/+(\/|$)/g, "$1");
  if (ADDRESS.test(plain)) return plain;
  throw new RemoteError("invalid", `${shown(address)} is not an address such as oci://registry.example.com/team/name.`);
}

/** Talks to one repository of an OCI registry, whose `ociAddress` the caller has checked. */
export class Registry {
  readonly #host: string;
  readonly #path: string;
  #origin: string;
  #authorization: string | undefined;

  constructor(
    private readonly address: string,
    private readonly permit: Permit,
    private readonly signal: AbortSignal,
  ) {
    const [, host = "", path = ""] = ADDRESS.exec(address) ?? [];
    this.#host = /^(index\.)?docker\.io$/.test(host) ? "registry-1.docker.io" : host;
    this.#path = path.slice(1);
    this.#origin = httpUrl(`${permit.lists(`http://${host}/`) ? "http" : "https"}://${this.#host}`).origin;
  }

  /** `part` is such as `manifests/1.0.0`. */
  async get(part: string, ask: Pick<Ask, "maxBytes" | "method" | "headers">): Promise<Reply> {
    let reply = await this.#call(part, ask);
    if (reply.status === 401 && reply.url.origin === this.#origin) {
      this.#authorization = await this.#answer(reply.headers.get("www-authenticate") ?? "");
      reply = await this.#call(part, ask);
    }
    const [, reference] = /^(?:manifests|blobs)\/(.*)/.exec(part) ?? [];
    return sound(reply, [this.address, reference].filter(Boolean).join(reference?.includes(":") ? "@" : ":"));
  }

  async tags(): Promise<string[]> {
    const tags: string[][] = [];
    let query = "";
    while (tags.length < MAX_TAG_PAGES) {
      const { body, headers } = await this.get(`tags/list${query}`, { maxBytes: 4 * MIB });
      tags.push(readJson(tagsSchema, body, `The list of tags of ${this.address}`).tags ?? []);
      // Only the link's query is taken, so it leads nowhere else.
      const next = /<[^>?]*(\?[^>]*)>;\s*rel="?next/.exec(headers.get("link") ?? "")?.[1];
      if (next === undefined || next === query || tags.at(-1)?.length === 0) return tags.flat();
      query = next;
    }
    throw new RemoteError("invalid", `${this.address} has more than the limit of ${MAX_TAG_PAGES} pages of tags.`);
  }

  async #call(part: string, ask: Pick<Ask, "maxBytes" | "method" | "headers">): Promise<Reply> {
    const { permit, signal } = this;
    const registry = { origin: this.#origin, authorization: this.#authorization };
    try {
      return await call(new URL(`/v2/${this.#path}/${part}`, this.#origin), { ...ask, permit, signal, registry });
    } catch (error) {
      // As Docker has it, a registry on this machine need not speak TLS.
      const speaksNoTls = error instanceof Unreachable && error.reason.startsWith("ERR_SSL_");
      if (!speaksNoTls || !LOOPBACK.test(this.#host) || this.#origin.startsWith("http:")) throw error;
      this.#origin = `http://${this.#host}`;
      return this.#call(part, ask);
    }
  }

  /** A service that gives out tokens from another host is an address like any other, with a credential of its own. */
  async #answer(challenge: string): Promise<string | undefined> {
    const { permit, signal } = this;
    const login = await permit.loginAt(this.address);
    if (!/^bearer /i.test(challenge)) return login;
    const stated = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`, "i").exec(challenge)?.[1] ?? "";
    const realm = httpUrl(stated("realm"));
    if (realm.origin !== this.#origin) permit.check(realm.href, shown(realm.href));
    if (stated("service")) realm.searchParams.set("service", stated("service"));
    realm.searchParams.set("scope", `repository:${this.#path}:pull`);
    const registry = { origin: this.#origin, authorization: login };
    const { body } = sound(await call(realm, { permit, signal, maxBytes: MIB, registry }));
    const { token, access_token } = readJson(tokenSchema, body, `The token for ${this.address}`);
    return `Bearer ${token ?? access_token}`;
  }
}

export function readJson<Value>(schema: z.ZodType<Value>, bytes: Buffer, what: string): Value {
  try {
    return schema.parse(JSON.parse(bytes.toString()));
  } catch {
    throw new RemoteError("invalid", `${what} is not in the form that a registry gives.`);
  }
}
