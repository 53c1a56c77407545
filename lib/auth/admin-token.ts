import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export function adminTokenFile(dataDir: string): string {
  return join(dataDir, "admin-token");
}

/** The data folder's token, made on first use and kept so that a sign-in link survives a restart. */
export function storedAdminToken(dataDir: string): string {
  const file = adminTokenFile(dataDir);
  if (!existsSync(file)) {
    // Renamed into place, so that a crash cannot leave half a token.
    writeFileSync(`${file}.new`, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  return parseToken(readFileSync(file, "utf8"), file);
}

/** A token as an HTTP header can carry it. `origin` names where it came from, as the error must not quote it. */
export function parseToken(text: string, origin: string): string {
  const token = text.trim();
  if (!/^[!-~]+$/.test(token)) throw new Error(`${origin} must hold one token, of printable ASCII with no spaces.`);
  return token;
}
