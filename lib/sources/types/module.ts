import type { FetchAccess } from "../../config/fetch-access";
import type { Commit, FetchedSettings, RevisionOrigin, SourceSettings, SourceState } from "../../model/records";
import type { Actor } from "../../store/audit";
import type { StoredSource } from "../../store/sources";
import type { Reader, Transaction } from "../../store/store";
import type { Submitter } from "../../store/submissions";
import type { Reading } from "../git/reading";
import type { Visit } from "../remotes/visit";
import type { Inputs } from "../render/inputs";
import type { RenderOptions } from "../render/recipe";
import type { Rendering } from "../render/render";

/** What one type of source does that others do not. */
export interface SourceModule<Settings extends SourceSettings> {
  /** Ends whatever the new settings no longer allow, in the transaction that saves them. */
  followSettings?(transaction: Transaction, before: StoredSource, now: Settings & SourceState): Promise<void>;
  /** Is told of each look at the source, in the transaction that stores what was found. */
  noteLook?(transaction: Transaction, source: string, look: Look): Promise<void>;
  /** When to look again, if that should not wait for the source's interval. */
  nextLookAt?(reader: Reader, source: string): Promise<number | null>;
}

/** The module of a type whose manifests the server gets for itself. */
export interface FetchingModule<Settings extends FetchedSettings> extends SourceModule<Settings> {
  /** Gets the source's files, ready to render. Throws a `FetchError` or a `ManifestError`. */
  fetch(settings: Settings, options: FetchOptions): Promise<Fetched | Unchanged>;
  /** The settings that say which files are read. */
  addressOf(settings: Settings): Record<string, string | undefined>;
  /** Those of them that say whose chart is given the inline values, if that is not all of them. */
  publisherOf?(settings: Settings): Record<string, string>;
  /** The settings that name credentials. */
  credentialsOf?(settings: Settings): Record<string, string | undefined>;
  /** While this stays the same, the last commit that was loaded is one of the history that is read now. */
  historyOf?(settings: Settings): string;
}

export interface FetchOptions extends Pick<RenderOptions, "name" | "isRelease" | "signal" | "cluster"> {
  access: FetchAccess;
  visit: Visit;
  /** In driftgate.yaml, and so not limited to its roots. */
  declared: boolean;
  /** The last result that was taken up. If nothing that it read has changed, nothing is read again. */
  last?: Pick<Fetched, "stamp" | "reading">;
  /** Asks for a commit's `authors`. It is the commit that the source last loaded, or null if there is none. */
  since?: string | null;
  /** Is told which local folders were read, even if reading failed. They are then watched. */
  onRead?: (folders: string[]) => void;
  /** May look at a folder's or a commit's files before they are rendered. */
  onOpen?: (inputs: Inputs, folder: string) => Promise<void>;
  /** Is told which commit is about to be read, even if that then fails. */
  onCommit?: (commit: Commit) => void;
}

/** Where a revision came from, and from whom. */
export interface Provenance {
  origin: RevisionOrigin;
  by: Actor;
  /** Who else had a hand in a commit, or in those that came with it. */
  authors?: Submitter[];
}

export interface Fetched extends Rendering {
  provenance: Provenance;
  commit?: Commit;
  /** Stands for the settings, and for a chart's version. */
  stamp?: string;
  reading?: Reading;
}

/** The last result still stands. `reading` has the commit at which that was found. */
export interface Unchanged extends Pick<Fetched, "reading"> {
  unchanged: true;
}

/** What one look at a source came to. */
export interface Look {
  /** When it began. */
  at: number;
  /** It made a revision. */
  revised: boolean;
  /** It, and the look before it, read the same files without an error. */
  same: boolean;
}

/** The settings that say how a source's files are rendered. */
export function renderSettingsOf(settings: FetchedSettings): RenderOptions {
  const { helm, namespace } = settings;
  if (settings.type === "chart") return { renderer: "helm", helm, namespace };
  const { path, renderer, exclude = [] } = settings;
  return { path, renderer, helm, exclude, namespace };
}

export function renderOptionsOf(
  settings: FetchedSettings,
  { name, isRelease, cluster, signal, visit }: FetchOptions,
): RenderOptions {
  return { ...renderSettingsOf(settings), name, isRelease, tracesValues: true, cluster, signal, remotes: visit };
}
