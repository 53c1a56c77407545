import { ManifestError } from "../manifest/parse";
import { ApiError, FetchError, isApiError } from "../model/error";
import type { FetchedSettings, Renderer } from "../model/records";
import type { Load, Loader } from "./loader";
import { suggestRenderer } from "./render/gitops/suggest";
import type { Inputs } from "./render/inputs";

export interface TrialLoad extends Load {
  suggestedRenderer?: Renderer | undefined;
}

/** Loads by settings that are not saved yet, for the form. It can say how far each has got. */
export class Trials {
  readonly #steps = new Map<string, Set<string>>();

  constructor(private readonly loader: Loader) {}

  /** In order. None if no trial of that name is being loaded. */
  stepsOf(name: string): string[] {
    return [...(this.#steps.get(name) ?? [])];
  }

  /** A failure suggests a renderer too, since the wrong one is a likely cause. */
  async load(name: string, settings: FetchedSettings): Promise<TrialLoad> {
    const steps = new Set<string>();
    let suggestedRenderer: Renderer | undefined;
    async function onOpen(inputs: Inputs, folder: string): Promise<void> {
      steps.add("Reading its files");
      suggestedRenderer = await suggestRenderer(inputs, folder).catch((error: unknown) => {
        // The rendering will say what is wrong, if it matters.
        if (error instanceof FetchError || error instanceof ManifestError) return undefined;
        throw error;
      });
    }
    this.#steps.set(name, steps);
    try {
      const { load } = await this.loader.load(name, settings, {
        declared: false,
        onOpen,
        onStep: (step) => steps.add(step),
      });
      if (!load) throw new Error("A load that knew of no earlier one gave nothing.");
      return { ...load, suggestedRenderer };
    } catch (error) {
      throw isApiError(error) ? ApiError.from({ ...error.problem, suggestedRenderer }) : error;
    } finally {
      if (this.#steps.get(name) === steps) this.#steps.delete(name);
    }
  }
}
