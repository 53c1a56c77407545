import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseToken } from "../config/credentials";
import { sharedSecret } from "../store/declarations";
import type { Store } from "../store/store";
import { randomSecret } from "../store/vault";

export function adminTokenFile(dataDir: string): string {
  return join(dataDir, "admin-token");
}

/** The data folder's token, made on first use and kept so that a sign-in link survives a restart. */
export function storedAdminToken(dataDir: string): string {
  const file = adminTokenFile(dataDir);
  if (!existsSync(file)) writeToken(file, randomSecret());
  return parseToken(readFileSync(file, "utf8"), file);
}

/** The one token of all replicas. The data folder gets a copy, for people to read. */
export async function sharedAdminToken(store: Store, dataDir: string): Promise<string> {
  const token = await sharedSecret(store, "admin token", randomSecret);
  writeToken(adminTokenFile(dataDir), token);
  return token;
}

/** Renamed into place, so that a crash cannot leave half a token. */
function writeToken(file: string, token: string): void {
  writeFileSync(`${file}.new`, `${token}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}
