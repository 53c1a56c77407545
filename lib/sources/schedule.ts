import { statSync, unwatchFile, watchFile, type Stats } from "node:fs";
import { dirname } from "node:path";
import { watch } from "chokidar";

/** Lets an editor, or a `git pull`, finish writing. */
const QUIET_MS = 300;

const POLL_MS = 1000;

/** Says when to look at one source again: at intervals, when poked, and when a watched folder changes. */
export class Schedule {
  #timer: NodeJS.Timeout | undefined;
  #watching: { identity: string; close: () => void } | undefined;
  #state: "waiting" | "looking" | "poked" | "stopped" = "waiting";

  constructor(
    private readonly intervalSeconds: number,
    private readonly look: () => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#wait(intervalSeconds * 1000);
  }

  /** However often it is called during a look, one more follows. */
  poke(afterMs: number = 0): void {
    if (this.#state === "waiting") this.#wait(afterMs);
    if (this.#state === "looking") this.#state = "poked";
  }

  watch(folders: string[]): void {
    const distinct = [...new Set(folders)].sort();
    const identity = identify(distinct);
    if (this.#state === "stopped" || this.#watching?.identity === identity) return;
    this.#watching?.close();
    this.#watching = { identity, close: watchFolders(distinct, () => this.poke(QUIET_MS), this.onError) };
  }

  stop(): void {
    this.#state = "stopped";
    clearTimeout(this.#timer);
    this.#watching?.close();
  }

  #wait(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#state = "looking";
      void this.look()
        .catch(this.onError)
        .then(() => this.#next());
    }, ms);
  }

  #next(): void {
    if (this.#state === "stopped") return;
    this.#wait(this.#state === "poked" ? QUIET_MS : this.intervalSeconds * 1000);
    this.#state = "waiting";
  }
}

/** Changes when one of the folders is replaced by another of its name. A watch stays with the old one. */
function identify(folders: string[]): string {
  return folders.map((folder) => `${folder}\0${identityAt(folder)}`).join("\0");
}

/** Reports changes to the folders' entries, and folders that go or come back. Gives the function that ends it. */
function watchFolders(folders: string[], onChange: () => void, onError: (error: unknown) => void): () => void {
  const watcher = watch(folders, { depth: 0, ignoreInitial: true, followSymlinks: false });
  // Something may have changed between the reading and the start of the watch.
  watcher.on("ready", onChange).on("all", onChange).on("error", onError);

  // A folder's return is an event of its parent, so those whose parent is not watched are polled.
  const watched = new Set(folders);
  const outermost = folders.filter((folder) => !watched.has(dirname(folder)));
  const compare = (now: Stats, before: Stats): void => {
    if (identityOf(now) !== identityOf(before)) onChange();
  };
  for (const folder of outermost) watchFile(folder, { interval: POLL_MS }, compare);
  return () => {
    void watcher.close();
    for (const folder of outermost) unwatchFile(folder, compare);
  };
}

function identityAt(folder: string): string {
  try {
    return identityOf(statSync(folder));
  } catch {
    // The look that follows says what is wrong with it.
    return "";
  }
}

/** File systems give a new folder the number of one that was just removed. */
function identityOf({ dev, ino, birthtimeMs }: Stats): string {
  return `${dev}:${ino}:${birthtimeMs}`;
}
