import { dirname } from "node:path";

/** The path and all the folders above it, nearest first, down to `.` or the root. */
export function withAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))];
}
