import type { Logger } from "pino";
import { Answers } from "../../async/answers";
import { MAX_BYTES } from "../../manifest/limits/limits";
import { RemoteError } from "../render/remotes";
import type { Cache } from "./cache";
import { call, sound } from "./http";
import { shown, type Permit } from "./permit";

/** Who asks, and how old an answer may be. */
export interface Asker {
  permit: Permit;
  /** A `performance.now()`. */
  since: number;
}

interface Version {
  body: Buffer;
  etag?: string | undefined;
}

/** What all sources share of their downloads. Nothing that one credential got is given to the holder of another. */
export class Downloads {
  readonly #changing = new Answers<Version>();
  readonly #fixed = new Map<string, Promise<Buffer>>();

  constructor(
    private readonly cache: Cache,
    readonly signal: AbortSignal,
    private readonly log?: Pick<Logger, "warn">,
  ) {}

  /** Something at `address` that may change, such as a list of versions. In an outage, it is as it last was. */
  async changing(
    { permit, since }: Asker,
    address: string,
    part: string,
    download: (permit: Permit, before: Version | undefined) => Promise<Version>,
  ): Promise<Buffer> {
    const [own, key] = [permit.from(address), keyOf(permit, address, part)];
    const { body } = await this.#changing.get(JSON.stringify([key, own.home]), since, async (before) => {
      try {
        const now = await download(own, before);
        if (before?.body.equals(now.body)) return { ...now, body: before.body };
        await this.cache.put(key, now.body);
        return now;
      } catch (error) {
        if (!(error instanceof RemoteError) || error.code !== "unreachable") throw error;
        const body = before?.body ?? (await this.cache.get(key));
        if (!body) throw error;
        this.noteOutage(address, error);
        return before ?? { body };
      }
    });
    return body;
  }

  /** Something that `part` identifies for good, as a digest does. It is downloaded once. */
  fixed(
    { permit }: Asker,
    address: string,
    part: string,
    download: (permit: Permit) => Promise<Buffer>,
  ): Promise<Buffer> {
    const [own, key] = [permit.from(address), keyOf(permit, address, part)];
    const get = async (): Promise<Buffer> => {
      const cached = await this.cache.get(key);
      if (cached) return cached;
      const bytes = await download(own);
      await this.cache.put(key, bytes);
      return bytes;
    };
    const shared = JSON.stringify([key, own.home]);
    const pending = this.#fixed.get(shared) ?? get().finally(() => this.#fixed.delete(shared));
    this.#fixed.set(shared, pending);
    return pending;
  }

  /** A file at an address that the caller has checked. */
  file(asker: Asker, url: URL): Promise<Buffer> {
    return this.changing(asker, url.href, "", async (permit, before) => {
      const headers = before?.etag === undefined ? undefined : { "if-none-match": before.etag };
      const reply = await call(url, { permit, signal: this.signal, maxBytes: MAX_BYTES, headers });
      if (before && reply.status === 304) return before;
      return { body: sound(reply).body, etag: reply.headers.get("etag") ?? undefined };
    });
  }

  noteOutage(address: string, { message }: Error): void {
    this.log?.warn(
      { address: shown(address), reason: message },
      "A remote cannot be reached, so its last answer stands",
    );
  }
}

function keyOf(permit: Permit, address: string, part: string): string {
  return JSON.stringify([address, part, permit.credentialAt(address)]);
}
