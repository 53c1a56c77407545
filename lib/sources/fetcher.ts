import { createHash } from "node:crypto";
import { normalize, relative } from "node:path";
import { credentialFor, locate, type FetchAccess } from "../config/credentials";
import { printJson } from "../manifest/json-text";
import type { Commit, FetchedSettings } from "../model/records";
import { authorsOf, type Author } from "./git/authors";
import { checkOut, resolveRef } from "./git/git";
import { openGit } from "./git/session";
import { inScratchFolder } from "./program";
import { Inputs } from "./render/inputs";
import type { RenderOptions } from "./render/recipe";
import { prepareRendering, type Rendering } from "./render/render";

export interface Fetched extends Rendering {
  commit?: Commit & { email: string };
  /** Those behind the commit, if `since` was given. Null if the repository's history could not be had. */
  authors?: Author[] | null;
  /** Stands for the commit and the settings. */
  stamp?: string;
}

export interface FetchOptions extends Pick<RenderOptions, "name" | "signal" | "cluster"> {
  access: FetchAccess;
  /** In driftgate.yaml, and so not limited to its roots. */
  declared: boolean;
  /** The last result that was taken up. If a repository has not moved since, nothing is downloaded, and null is given. */
  last?: Pick<Fetched, "stamp">;
  /** Asks for a commit's `authors`. It is the commit that the source last loaded, or null if there is none. */
  since?: string | null;
  /** Is told which local folders were read, even if reading failed. */
  onRead?: (folders: string[]) => void;
}

/** Gets a source's files, ready to render. Throws a `FetchError` or a `ManifestError`. */
export async function fetchSource(settings: FetchedSettings, options: FetchOptions): Promise<Fetched | null> {
  const { access, declared, last, since, signal, cluster } = options;
  const { path, renderer, helm, exclude = [], namespace } = settings;
  const rendering = { path, renderer, helm, exclude, namespace, name: options.name, cluster, signal };

  if (settings.type === "directory") {
    const { root, real } = await locate(access, path, declared);
    const inputs = new Inputs(root);
    return prepareRendering(inputs, relative(root, real) || ".", rendering).finally(() =>
      options.onRead?.([real, ...inputs.folders]),
    );
  }

  if (settings.webhook !== undefined) credentialFor(access, settings.webhook, "webhook", settings.url);
  return inScratchFolder(async (scratch) => {
    const session = await openGit(scratch, settings, access, declared);
    const { name, hash } = await resolveRef(session, settings.ref, signal);
    const stamp = createHash("sha256")
      .update(printJson([hash, path, renderer ?? null, helm ?? null, exclude, namespace ?? null]))
      .digest("hex");
    if (last?.stamp === stamp) return null;
    const { root, commit } = await checkOut(session, scratch, name, settings, signal);
    const inputs = new Inputs(root);
    const prepared = await prepareRendering(inputs, normalize(`${path}/.`), rendering);
    const authors =
      since === undefined
        ? undefined
        : await authorsOf(session, scratch, { name, hash: commit.hash, since, inputs }, signal);
    return { ...prepared, commit, authors, stamp };
  });
}
