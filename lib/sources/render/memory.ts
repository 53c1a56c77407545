import { createHash } from "node:crypto";
import { printJson } from "../../manifest/json-text";
import type { Inputs } from "./inputs";
import type { Remember, Rendered } from "./recipe";

/** Counted as JSON text. */
const ROOM = 64 * 1024 * 1024;

/** The latest renderings, so that a change to one release of a hundred runs Helm for that one alone. */
export class RenderMemory {
  readonly #kept = new Map<string, { rendered: Rendered; size: number }>();
  #size = 0;

  /** Renderings are shared only within one `reader`, which stands for who read the cluster, and how far. */
  for(reader: string): Remember {
    return async (own, render) => {
      const key = `${reader} ${own}`;
      const earlier = this.#kept.get(key);
      if (earlier && (await earlier.rendered.stillHolds?.()) !== false) return this.#keep(key, earlier);
      const rendered = await render();
      return this.#keep(key, { rendered, size: printJson(rendered.manifests.map(({ object }) => object)).length });
    };
  }

  #keep(key: string, entry: { rendered: Rendered; size: number }): Rendered {
    this.#forget(key);
    this.#kept.set(key, entry);
    this.#size += entry.size;
    for (const oldest of this.#kept.keys()) if (this.#size > ROOM) this.#forget(oldest);
    return entry.rendered;
  }

  #forget(key: string): void {
    this.#size -= this.#kept.get(key)?.size ?? 0;
    this.#kept.delete(key);
  }
}

export function keyOf(inputs: Inputs, parameters: unknown): string {
  const hash = createHash("sha256").update(printJson(parameters));
  for (const [path, bytes] of inputs.files) hash.update(`\0${path}\0${bytes.length}\0`).update(bytes);
  return hash.digest("hex");
}
