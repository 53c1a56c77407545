import { parsePath, printPath, type Step } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { isObject, objectOf, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import { provenanceOf, replacedIn, withoutProvenance } from "../manifest/provenance";
import { MASKED, MASKED_CHANGED } from "../manifest/secret";

export const WITHHELD = "<not in the repository>";
const UNNAMED = "…";

/**
 * The names and values that an object's manifests state. Whatever else a plan holds came from the cluster, so this
 * lets through what it knows, and never looks for what to hide.
 */
export class StatedValues {
  readonly #names = new Set<string>(["metadata", "spec", "data"]);
  /** Each with the name of its field. */
  readonly #values = new Set<string>();

  constructor(manifests: readonly KubeObject[]) {
    for (const manifest of manifests) {
      const { borrows, drawn = [], secret = [] } = provenanceOf(manifest);
      const places = [...drawn.map(({ at }) => at), ...secret];
      const own = places.reduce<Json>((rest, at) => replacedIn(rest, at, null), withoutProvenance(manifest));
      if (!borrows) this.#learn("", own);
    }
  }

  /** A printed path, whose steps may name a key or an item that only the live object has. */
  path(path: string): string {
    let name = "";
    const steps = parsePath(path).map((step): Step => {
      if ("index" in step) return step;
      if ("value" in step) return this.#has(name, step.value) ? step : { value: UNNAMED };
      if ("key" in step)
        return Object.entries(step.key).every(([key, text]) => this.#has(key, text)) ? step : { value: UNNAMED };
      name = step.field;
      return this.#names.has(name) ? step : { field: UNNAMED };
    });
    return printPath(steps);
  }

  /** The value at a printed path. */
  value(path: string, value: Json): Json {
    return this.#shown(parsePath(path).findLast((step) => "field" in step)?.field ?? "", value);
  }

  #shown(name: string, value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#shown(name, item));
    if (!isObject(value))
      return value === MASKED || value === MASKED_CHANGED || this.#has(name, keyText(value)) ? value : WITHHELD;
    return objectOf(
      Object.entries(value).map(([key, child]) =>
        this.#names.has(key) ? [key, this.#shown(key, child)] : [UNNAMED, WITHHELD],
      ),
    );
  }

  #has(name: string, text: string): boolean {
    return this.#values.has(`${name}\0${text}`);
  }

  #learn(name: string, value: Json): void {
    this.#names.add(name);
    if (Array.isArray(value)) for (const item of value) this.#learn(name, item);
    else if (isObject(value)) for (const [key, child] of Object.entries(value)) this.#learn(key, child);
    else this.#values.add(`${name}\0${keyText(value)}`);
  }
}
