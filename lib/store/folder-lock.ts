import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";

/**
 * Makes `dir` and keeps it for the caller until the returned function is called. The lock is SQLite's, which is the
 * kernel's: unlike a file that holds a process id, it is never stale after `kill -9` or a reboot.
 */
export function lockFolder(dir: string): () => void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const lock = new Database(join(dir, "lock"), { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (cause) {
    lock.close();
    if ((cause as { code?: string }).code !== "SQLITE_BUSY") throw cause;
    throw new Error(
      `${dir} is in use by another Driftgate process. Stop that one, or choose another folder with --data-dir.`,
      {
        cause,
      },
    );
  }
  return () => void lock.close();
}
