import { relative } from "node:path";
import { isWithin, locate } from "../../config/roots";
import type { FetchedSettings } from "../../model/records";
import { QUIET_FOLDER_SECONDS, reconsider } from "../../review/enforce";
import { pendingIn } from "../../store/approvals";
import { saveStirredAt, stirredAt } from "../../store/loads";
import type { Reader, Transaction } from "../../store/store";
import { addressesAround } from "../git/enclosing";
import { Inputs } from "../render/inputs";
import { prepareRendering } from "../render/render";
import { renderOptionsOf, type Fetched, type FetchingModule, type FetchOptions, type Look } from "./module";

type DirectorySettings = Extract<FetchedSettings, { type: "directory" }>;

/** A folder on the server, which is watched. */
export const directory: FetchingModule<DirectorySettings> = {
  fetch: readFolder,
  addressOf: ({ path }) => ({ path }),
  noteLook,
  nextLookAt: quietFrom,
};

async function readFolder(settings: DirectorySettings, options: FetchOptions): Promise<Fetched> {
  const { root, real } = await locate(options.access, settings.path, options.declared);
  const inputs = new Inputs(root);
  const folder = relative(root, real) || ".";
  options.visit.aliases = await addressesAround(real);
  try {
    await options.onOpen?.(inputs, folder);
    const rendering = await prepareRendering(inputs, folder, renderOptionsOf(settings, options));
    const origin = { type: "directory", renderer: rendering.renderer } as const;
    return { ...rendering, provenance: { origin, by: "its folder" } };
  } finally {
    options.onRead?.([real, ...inputs.folders].filter((each) => isWithin(root, each)));
  }
}

/** When a look may next find the folder quiet. Null if one already has. */
export async function quietFrom(reader: Reader, source: string): Promise<number | null> {
  const stirred = await stirredAt(reader, source);
  return stirred === null ? null : stirred + QUIET_FOLDER_SECONDS * 1000;
}

/**
 * A folder's revision may hold a half-saved file, so no policy approves it until a later look finds the same files.
 * The clock alone is no proof: the rest of the file may have come while no process was watching.
 */
async function noteLook(transaction: Transaction, source: string, { at, revised, same }: Look): Promise<void> {
  const quiet = await quietFrom(transaction, source);
  if (revised || (quiet !== null && !same)) return saveStirredAt(transaction, source, new Date());
  if (quiet === null || at < quiet) return;
  await saveStirredAt(transaction, source, null);
  await reconsider(transaction, await pendingIn(transaction, source));
}
