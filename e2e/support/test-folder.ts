import { onTestFinished } from "vitest";
import { removeFolder, temporaryFolder } from "./temporary-folder";

/** An empty folder that goes when the test ends. */
export function folderForTest() {
  const dir = temporaryFolder();
  onTestFinished(() => removeFolder(dir));
  return dir;
}
