import { homedir } from "node:os";
import { join } from "node:path";

/** For what can be fetched again. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "driftgate");
}

/** For what must be kept. */
export function dataFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "driftgate");
}
