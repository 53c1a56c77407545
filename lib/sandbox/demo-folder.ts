import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { lockFolder } from "../store/db/data-folder";

export interface DemoFolder {
  controlPlane: string;
  server: string;
  /** Runs `work` unless it has run to its end in this folder before. */
  once: (step: string, work: () => Promise<void>) => Promise<void>;
  release: () => void;
}

/** Takes the folder for one demo. `reset` deletes what the demo put there, and nothing else. */
export function openDemoFolder(dir: string, reset: boolean): DemoFolder {
  const controlPlane = resolve(dir, "control-plane");
  const server = resolve(dir, "server");
  const steps = resolve(dir, "demo-steps");
  const foreign = existsSync(steps) ? undefined : [controlPlane, server].find(existsSync);
  if (foreign) throw new Error(`${foreign} exists and is not the demo's. Choose another folder with --data-dir.`);

  const release = lockFolder(dir);
  mkdirSync(steps, { recursive: true });
  // Recorded first, so that the next start finishes a reset that was cut off.
  const resetting = join(steps, "resetting");
  if (reset) writeFileSync(resetting, "");
  const done = join(steps, "done");
  if (existsSync(resetting)) {
    for (const path of [done, server, controlPlane, resetting]) rmSync(path, { recursive: true, force: true });
  }
  mkdirSync(done, { recursive: true });

  return {
    controlPlane,
    server,
    release,
    async once(step, work) {
      if (existsSync(join(done, step))) return;
      await work();
      writeFileSync(join(done, step), "");
    },
  };
}
