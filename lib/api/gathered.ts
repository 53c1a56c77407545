import { MIB } from "./operations";

/** Below this, a buffer of the limit's size would be out of all proportion to what was sent. */
const LARGE = 16 * MIB;

/** Joins the chunks of a body. Those of a large one are copied as they come, so that it is not in memory twice. */
export class Gathered {
  readonly #chunks: Uint8Array[] = [];
  /** The system gives it memory only as it is filled. */
  #whole: Buffer | undefined;
  #copied = 0;
  #length = 0;

  constructor(private readonly limit: number) {}

  add(chunk: Uint8Array): void {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
    if (this.#length <= LARGE) return;
    this.#whole ??= Buffer.alloc(this.limit);
    for (const waiting of this.#chunks.splice(0)) {
      this.#whole.set(waiting, this.#copied);
      this.#copied += waiting.length;
    }
  }

  bytes(): Uint8Array {
    return this.#whole?.subarray(0, this.#length) ?? Buffer.concat(this.#chunks);
  }
}
