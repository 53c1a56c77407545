import { credentialFor } from "../../config/credentials";
import { printJson } from "../../manifest/json-text";
import type { FetchedSettings } from "../../model/records";
import { prepareRendering } from "../render/render";
import {
  renderOptionsOf,
  renderSettingsOf,
  type Fetched,
  type FetchingModule,
  type FetchOptions,
  type Unchanged,
} from "./module";

type ChartSettings = Extract<FetchedSettings, { type: "chart" }>;

/** A chart in a repository or registry, which is polled for a newer match. */
export const chart: FetchingModule<ChartSettings> = {
  fetch: fetchChart,
  addressOf: ({ url, chart, version }) => ({ url, chart, version }),
  publisherOf: ({ url, chart }) => ({ url, chart }),
  credentialsOf: ({ credential }) => ({ credential }),
};

async function fetchChart(settings: ChartSettings, options: FetchOptions): Promise<Fetched | Unchanged> {
  const { url, chart: name, credential } = settings;
  if (credential !== undefined) credentialFor(options.access, credential, "token", url);
  const found = await options.visit.chart({ url, name, version: settings.version });
  const stamp = printJson([found.digest, renderSettingsOf(settings)]);
  if (options.last?.stamp === stamp) return { unchanged: true };

  const rendering = await prepareRendering(await found.open(), ".", renderOptionsOf(settings, options));
  const origin = { type: "chart", renderer: "helm", chart: name, version: found.version } as const;
  return { ...rendering, stamp, provenance: { origin, by: "its chart repository" } };
}
