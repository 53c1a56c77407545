import { statSync, unwatchFile, watchFile, type Stats } from "node:fs";
import { dirname } from "node:path";
import { watch } from "chokidar";

const POLL_MS = 1000;

/** Changes when one of the folders is replaced by another of its name. A watch stays with the old one. */
export function identify(folders: string[]): string {
  return folders.map((folder) => `${folder}\0${identityAt(folder)}`).join("\0");
}

/** Reports changes to the folders' entries, and folders that go or come back. Gives the function that ends it. */
export function watchFolders(folders: string[], onChange: () => void, onError: (error: unknown) => void): () => void {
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
