import { normalize } from "node:path";
import { credentialFor } from "../../config/credentials";
import { printJson } from "../../manifest/json-text";
import { UNKNOWN_AUTHORS } from "../../model/why-not";
import { asSubmitter, authorsOf } from "../git/authors";
import { checkOut, resolveRef } from "../git/git";
import { openGit, type GitSettings } from "../git/session";
import { inScratchFolder } from "../program";
import { Inputs } from "../render/inputs";
import { prepareRendering } from "../render/render";
import { renderOptionsOf, type Fetched, type FetchingModule, type FetchOptions } from "./module";

/** A folder of a repository. It is polled, and its webhook asks for an early look. */
export const git: FetchingModule<GitSettings> = {
  fetch: fetchCommit,
  addressOf: ({ url, ref, path }) => ({ url, ref, path }),
  credentialsOf: ({ credential, webhook }) => ({ credential, webhook }),
  historyOf: ({ url, path }) => printJson([url, path]),
};

async function fetchCommit(settings: GitSettings, options: FetchOptions): Promise<Fetched | null> {
  const { access, declared, last, since, signal } = options;
  if (settings.webhook !== undefined) credentialFor(access, settings.webhook, "webhook", settings.url);
  return inScratchFolder(async (scratch) => {
    const session = await openGit(scratch, settings, access, declared);
    const { name, hash } = await resolveRef(session, settings.ref, signal);
    const { path, renderer, helm, exclude = [], namespace } = settings;
    const stamp = printJson([hash, path, renderer ?? null, helm ?? null, exclude, namespace ?? null]);
    if (last?.stamp === stamp) return null;

    const checkout = await checkOut(session, scratch, name, settings, signal);
    const { email, ...commit } = checkout.commit;
    const inputs = new Inputs(checkout.root);
    const rendering = await prepareRendering(inputs, normalize(`${settings.path}/.`), {
      ...renderOptionsOf(settings, options),
      checkout: { refs: [name.replace(/^refs\/(heads|tags)\//, "")], commit: commit.hash },
    });
    const authors =
      since === undefined
        ? undefined
        : await authorsOf(session, scratch, { name, hash: commit.hash, since, inputs }, signal);
    return {
      ...rendering,
      commit,
      stamp,
      provenance: {
        origin: { type: "git", renderer: rendering.renderer, commit },
        by: asSubmitter({ name: commit.author, email }),
        authors: authors === null ? [UNKNOWN_AUTHORS] : authors?.map(asSubmitter),
      },
    };
  });
}
