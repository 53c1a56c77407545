import { realpath } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { credentialFor, readSecret } from "../../config/credentials";
import type { FetchAccess } from "../../config/fetch-access";
import { isSameRepository, isUnder, urlOf } from "../../config/prefixes";
import type { Repository } from "../git/session";
import { notAllowed, RemoteError } from "../render/remotes";

/** A source's own `url`, and the `credential` that it names. */
export interface Home {
  url: string;
  credential?: string;
}

/** Which addresses one source may call, and with which credential. Whatever is fetched is put to it first. */
export class Permit {
  constructor(
    private readonly access: FetchAccess,
    readonly home?: Home,
  ) {}

  /** The same for all sources that may call this address and wherever it redirects, so that they share answers. */
  from(address: string): Permit {
    return this.#isAtHome(address) ? this : new Permit(this.access);
  }

  allows(address: string): boolean {
    return this.access.free === true || this.#isAtHome(address) || this.lists(address);
  }

  lists(address: string): boolean {
    return this.access.remotes.some((prefix) => isUnder(prefix, address));
  }

  /** `prefix` is what the error advises adding. */
  check(address: string, prefix: string = address): void {
    if (!this.allows(address)) throw notAllowed([prefix]);
  }

  /** The source's own credential at its own address, and elsewhere the one whose `url` fits most closely. */
  credentialAt(address: string, type: "token" | "ssh" = "token"): string | undefined {
    if (this.home?.credential !== undefined && this.#isAtHome(address)) return this.home.credential;
    if (!this.lists(address)) return undefined;
    return Object.entries(this.access.credentials)
      .filter(([, credential]) => credential.type === type && isUnder(credential.url, address))
      .sort(([, a], [, b]) => b.url.length - a.url.length)[0]?.[0];
  }

  /** The value of an Authorization header. */
  async loginAt(address: string): Promise<string | undefined> {
    const name = this.credentialAt(address);
    if (name === undefined) return undefined;
    const { username = "x-access-token", token } = credentialFor(this.access, name, "token", address);
    return `Basic ${Buffer.from(`${username}:${await readSecret(token)}`).toString("base64")}`;
  }

  /** How to reach a git repository that some file names. */
  async repository(named: string): Promise<Repository> {
    const isHome = this.home !== undefined && isSameRepository(this.home.url, named);
    const address = isHome ? this.home.url : withoutLogin(named);
    const url = urlOf(address);
    if (!url || !/^(https?|ssh|file):$/.test(url.protocol) || (!isHome && isAmbiguous(address, url)))
      throw new RemoteError("invalid", `${shown(named)} is not an https://, http://, ssh:// or file:// repository.`);
    this.check(address);
    if (url.protocol !== "file:") {
      // git is given the address as it was checked. An scp-like one has no other spelling that means the same.
      const credential = this.credentialAt(address, url.protocol === "ssh:" ? "ssh" : "token");
      return { url: address.includes("://") && !isHome ? url.href : address, credential };
    }
    const real = await realOf(address);
    if (real === undefined) throw new RemoteError("not-found", `There is no repository at ${address}.`);
    const prefixes = await Promise.all([...this.access.remotes, ...(this.home ? [this.home.url] : [])].map(realOf));
    if (!this.access.free && !prefixes.some((prefix) => prefix !== undefined && isUnder(prefix, real)))
      throw new RemoteError("invalid", `${address} is a link that leads outside \`remotes\`.`);
    return { url: real };
  }

  #isAtHome(address: string): boolean {
    return this.home !== undefined && isUnder(this.home.url, address);
  }
}

/** git must read an address as the check did. It decodes an SSH user before it looks for the host, for one. */
function isAmbiguous(address: string, { protocol, username, hostname }: URL): boolean {
  if (protocol === "file:") return false;
  const isPlain = /^(\w[\w.+-]*)?$/.test(username) && /^(\w[\w.-]*|\[[\da-f:]+\])$/i.test(hostname);
  return !isPlain || /^[\w+.-]+::|[\s\p{Cc}?#\\]|[/:]\.\.(\/|$)/u.test(address);
}

async function realOf(address: string): Promise<string | undefined> {
  const url = urlOf(address);
  return url?.protocol === "file:" && url.host === "" ? realpath(fileURLToPath(url)).catch(() => undefined) : undefined;
}

/** A login that a file holds is never sent: credentials are driftgate.yaml's to give. */
export function withoutLogin(address: string): string {
  return address.replace(/^((?:https?|oci):\/\/)[^/]*@/i, "$1").replace(/^(ssh:\/\/[^/:]*):[^/]*@/i, "$1@");
}

/** An address as messages and revisions have it, with no login or query, either of which may be a secret. */
export function shown(address: string): string {
  return withoutLogin(address)
    .replace(/[^/:]*:[^/]*@/, "")
    .replace(/[?#][^]*/, "")
    .slice(0, 300);
}
