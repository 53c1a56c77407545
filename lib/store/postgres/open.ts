import { mkdirSync } from "node:fs";
import { Kysely } from "kysely";
import type { Logger } from "pino";
import { migrate } from "../migrations";
import { openVault } from "../secret-key";
import { Store } from "../store";
import type { Tables } from "../tables";
import { BYTEWISE } from "./collation";
import { connectionOf, openPostgres } from "./dialect";
import { Replicas } from "./replicas";

interface Options {
  databaseUrl: string;
  dataDir: string;
  secretKey?: string | undefined;
  log: Logger;
}

/** Fails, with a message for the user, if the database cannot be used or the key is wrong. */
export async function openPostgresStore({ databaseUrl, dataDir, secretKey, log }: Options): Promise<Store> {
  const connection = connectionOf(databaseUrl);
  if (secretKey === undefined) {
    throw new Error(
      "DRIFTGATE_DATABASE_URL needs DRIFTGATE_SECRET_KEY, the same on every replica. Make one with `openssl rand -base64 32`.",
    );
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const replicas = new Replicas(connection, log);
  await replicas.connect();
  const db = new Kysely<Tables>({ dialect: openPostgres(connection) });
  try {
    await migrate(db.withPlugin(BYTEWISE));
    const vault = await replicas.serially(db, new Set(), (transaction) => openVault(transaction, dataDir, secretKey));
    return new Store(db, vault, replicas);
  } catch (error) {
    replicas.close();
    await db.destroy();
    throw error;
  }
}
