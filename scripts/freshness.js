import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SOURCE_FOLDERS = ["app", "components", "lib", "public"];
const SOURCE_FILES = [
  "next.config.js",
  "package.json",
  "package-lock.json",
  "scripts/build.js",
  "scripts/build-cli.js",
  "scripts/build-library.js",
  "tsconfig.json",
];
const BUILT_FROM = "dist/built-from";

/**
 * Whether node_modules holds what package-lock.json asks for, by the record that npm writes when an install ends.
 * @param {string} root
 * @returns {boolean}
 */
export function isInstalled(root) {
  const record = join(root, "node_modules/.package-lock.json");
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, "package-lock.json"))).every(([path, { version, optional }]) =>
    installed[path] ? installed[path].version === version : path === "" || optional,
  );
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, "utf8")).packages;
}

/**
 * A hash of all that a build reads. Contents count and times do not, so switching branches and back costs no build.
 * @param {string} root
 * @returns {string}
 */
export function hashSources(root) {
  const inFolders = SOURCE_FOLDERS.filter((folder) => existsSync(join(root, folder))).flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
  );
  const hash = createHash("sha256");
  for (const file of [...SOURCE_FILES, ...inFolders.sort()]) {
    if (/\.test\.\w+$/.test(file) || !statSync(join(root, file), { throwIfNoEntry: false })?.isFile()) continue;
    hash
      .update(`${file}\0`)
      .update(readFileSync(join(root, file)))
      .update("\0");
  }
  return hash.digest("hex");
}

/**
 * @param {string} root
 * @param {string} sources What `hashSources` gave before the build began.
 */
export function recordBuild(root, sources) {
  writeFileSync(join(root, BUILT_FROM), sources);
}

/**
 * @param {string} root
 * @returns {boolean}
 */
export function isBuilt(root) {
  return (
    [BUILT_FROM, ".next/BUILD_ID"].every((file) => existsSync(join(root, file))) &&
    readFileSync(join(root, BUILT_FROM), "utf8") === hashSources(root)
  );
}
