import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Kysely } from "kysely";
import type { Tables } from "./tables";
import { Vault } from "./vault";

const SHORTEST_KEY = 32;

/** Takes the given key, else the data folder's, and makes sure that it is the one this database was written under. */
export async function openVault(db: Kysely<Tables>, dataDir: string, given: string | undefined): Promise<Vault> {
  const file = join(dataDir, "secret.key");
  const known = await db.selectFrom("key_checks").select("fingerprint").executeTakeFirst();
  const advice = "Restore the key that it was written under, or start afresh with an empty database.";

  if (given === undefined && !existsSync(file)) {
    if (known)
      throw new Error(
        `The database is encrypted, but ${file} is missing and DRIFTGATE_SECRET_KEY is not set. ${advice}`,
      );
    writeFileSync(file, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flag: "wx", flush: true });
  }

  const origin = given === undefined ? file : "DRIFTGATE_SECRET_KEY";
  const key = (given ?? readFileSync(file, "utf8")).trim();
  if (key.length < SHORTEST_KEY) {
    throw new Error(`${origin} must hold at least ${SHORTEST_KEY} characters, as from \`openssl rand -base64 32\`.`);
  }

  const fingerprint = fingerprintOf(key);
  if (!known) await db.insertInto("key_checks").values({ fingerprint }).execute();
  else if (known.fingerprint !== fingerprint) throw new Error(`${origin} is not this database's key. ${advice}`);
  return new Vault(key);
}

/** What a database keeps to recognise its key by. */
export function fingerprintOf(key: string): string {
  return new Vault(key).hash("key check");
}
