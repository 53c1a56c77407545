import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { spawnDriftgate } from "./driftgate";
import { removeFolder, temporaryFolder } from "./temporary-folder";

export const listOf = (items: object[]) => JSON.stringify({ apiVersion: "v1", kind: "List", items });

/** Starts the built command, with any `objects` as `-f -`. `printed` fills as it runs. */
export function startCommand(args: string[], env: Record<string, string>, objects?: object[]) {
  const { child, exited } = spawnDriftgate(objects ? [...args, "-f", "-"] : args, env);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (printed[name] += text));
  // A command that refuses its flags never reads.
  child.stdin.on("error", () => undefined).end(objects && listOf(objects));
  return { child, printed, result: exited.then((code) => ({ code, ...printed })) };
}

/** A folder for this test alone. Whatever is not text is written as JSON. */
export function folderOf(files: Record<string, unknown>) {
  const folder = temporaryFolder();
  onTestFinished(() => removeFolder(folder));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}
