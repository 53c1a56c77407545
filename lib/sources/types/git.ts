import { normalize } from "node:path";
import { credentialFor } from "../../config/credentials";
import { locate } from "../../config/roots";
import { printJson } from "../../manifest/json-text";
import { remoteOf, type FetchedSettings } from "../../model/records";
import { UNKNOWN_AUTHORS } from "../../model/why-not";
import { asSubmitter, authorsOf, topFolders } from "../git/authors";
import type { Mirror } from "../git/mirror";
import { readsTheSame } from "../git/reading";
import type { Ref } from "../git/refs";
import { prepareRendering } from "../render/render";
import {
  renderOptionsOf,
  renderSettingsOf,
  type Fetched,
  type FetchingModule,
  type FetchOptions,
  type Unchanged,
} from "./module";

type GitSettings = Extract<FetchedSettings, { type: "git" }>;

/** A folder of a repository. It is polled, and its webhook asks for an early look. */
export const git: FetchingModule<GitSettings> = {
  fetch: fetchCommit,
  addressOf: ({ url, ref, path }) => ({ url, ref, path }),
  credentialsOf: ({ credential, webhook }) => ({ credential, webhook }),
  historyOf: ({ url, path }) => printJson([url, path]),
};

async function fetchCommit(settings: GitSettings, options: FetchOptions): Promise<Fetched | Unchanged> {
  const { access, visit, last, since } = options;
  if (settings.webhook !== undefined) credentialFor(access, settings.webhook, "webhook", settings.url);
  const mirror = await mirrorOf(settings, options);
  const ref = await visit.wait(mirror.resolve({ ref: settings.ref }, visit.since), `Fetching ${settings.url}`);
  const refs = namesOf(ref);
  const stamp = printJson([refs, renderSettingsOf(settings)]);
  const before = last?.stamp === stamp ? last.reading : undefined;
  if (before?.commit === ref.hash) return { unchanged: true, reading: before };
  const { email, ...commit } = await visit.wait(mirror.fetch(ref));
  if (before && (await visit.wait(readsTheSame(mirror, before, commit.hash))))
    return { unchanged: true, reading: { ...before, commit: commit.hash } };

  options.onCommit?.(commit);
  const checkout = await visit.checkOut(mirror, commit.hash);
  const inputs = visit.inputsOf(checkout, settings.url);
  const folder = normalize(`${settings.path}/.`);
  await options.onOpen?.(inputs, folder);
  const rendering = await prepareRendering(inputs, folder, {
    ...renderOptionsOf(settings, options),
    checkout: { refs, commit: commit.hash },
  });
  const paths = [...topFolders(inputs), ...checkout.submodules.map(({ path }) => path)];
  const authors =
    since === undefined
      ? undefined
      : await visit.wait(authorsOf(mirror, { name: ref.name, hash: commit.hash, since, paths }));
  return {
    ...rendering,
    commit,
    stamp,
    reading: { commit: commit.hash, paths: inputs.sought, links: checkout.links },
    provenance: {
      origin: { type: "git", renderer: rendering.renderer, commit },
      by: asSubmitter({ name: commit.author, email }),
      authors: authors === null ? [UNKNOWN_AUTHORS] : authors?.map(asSubmitter),
    },
  };
}

/** Those by which Flux or Argo CD may ask for it. */
export function namesOf({ name, isDefault }: Ref): string[] {
  return [name.replace(/^refs\/(heads|tags)\//, ""), ...(isDefault ? ["HEAD"] : [])];
}

/** The mirror of the source's own repository, which lasts as long as the visit. */
export async function mirrorOf(
  { url, credential }: GitSettings,
  { access, declared, visit }: Pick<FetchOptions, "access" | "declared" | "visit">,
): Promise<Mirror> {
  const address = remoteOf(url);
  if (address && address.protocol !== "file:") return visit.mirror({ url, credential });
  return visit.mirror({ url: (await locate(access, address?.pathname ?? url, declared)).real, credential });
}
