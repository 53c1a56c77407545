import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Logger } from "pino";
import type { Vault } from "../../store/vault";

const MAX_BYTES = 512 * 1024 ** 2;

/** Downloads that outlast a restart. Any may be missing. */
export interface Cache {
  get(key: string): Promise<Buffer | undefined>;
  put(key: string, bytes: Buffer): Promise<void>;
}

export const NO_CACHE: Cache = { get: () => Promise.resolve(undefined), put: () => Promise.resolve() };

/** Sealed, since a private chart may hold Secrets. When it is full, what has gone unused longest makes room. */
export class DiskCache implements Cache {
  constructor(
    private readonly folder: string,
    private readonly vault: Vault,
    private readonly log: Pick<Logger, "warn">,
    private readonly maxBytes: number = MAX_BYTES,
  ) {}

  async get(key: string): Promise<Buffer | undefined> {
    const file = join(this.folder, this.vault.hash(key));
    try {
      const bytes = this.vault.unsealBytes(await readFile(file));
      await utimes(file, new Date(), new Date());
      return bytes;
    } catch {
      // Missing or damaged, it is downloaded again.
      return undefined;
    }
  }

  async put(key: string, bytes: Buffer): Promise<void> {
    const partial = join(this.folder, `${randomUUID()}.partial`);
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await this.#makeRoom(bytes.length);
      await writeFile(partial, this.vault.sealBytes(bytes));
      await rename(partial, join(this.folder, this.vault.hash(key)));
    } catch (err) {
      this.log.warn({ err }, "A download could not be cached");
      await rm(partial, { force: true }).catch(() => undefined);
    }
  }

  async #makeRoom(needed: number): Promise<void> {
    const files = await Promise.all(
      (await readdir(this.folder)).map(async (name) => {
        const file = join(this.folder, name);
        const { size = 0, mtimeMs = 0 } = (await stat(file).catch(() => undefined)) ?? {};
        return { file, size, mtimeMs };
      }),
    );
    let room = this.maxBytes - needed;
    for (const { file, size } of files.sort((a, b) => b.mtimeMs - a.mtimeMs))
      if ((room -= size) < 0) await rm(file, { force: true });
  }
}
