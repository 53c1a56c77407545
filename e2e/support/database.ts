import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { pino } from "pino";
import { openPostgresStore } from "../../lib/store/db/postgres/open";
import { openStore } from "../../lib/store/store";
import { databaseOn } from "./postgres";

export const SECRET_KEY = "k".repeat(32);

const nameOf = (dataDir: string) => `test_${createHash("sha256").update(dataDir).digest("hex").slice(0, 16)}`;

/** The variables for a server with this data folder. */
export async function databaseEnv(dataDir: string) {
  const server = process.env.DRIFTGATE_TEST_POSTGRES_URL;
  return (
    server && { DRIFTGATE_DATABASE_URL: await databaseOn(server, nameOf(dataDir)), DRIFTGATE_SECRET_KEY: SECRET_KEY }
  );
}

export async function openTestStore(dataDir: string) {
  const databaseUrl = (await databaseEnv(dataDir))?.DRIFTGATE_DATABASE_URL;
  if (!databaseUrl) return openStore({ dataDir });
  return openPostgresStore({ databaseUrl, dataDir, secretKey: SECRET_KEY, log: pino({ level: "silent" }) });
}

/** Copies a data folder's state at this instant, while its process can do nothing else. */
export function copyState(from: string, to: string) {
  const { DRIFTGATE_TEST_POSTGRES_URL: server, DRIFTGATE_TEST_POSTGRES_BIN: bin } = process.env;
  if (!server) return cpSync(from, to, { recursive: true });
  const run = (program, args, input?) =>
    execFileSync(join(bin, program), args, { input, stdio: "pipe", maxBuffer: Infinity });
  const dump = run("pg_dump", [new URL(nameOf(from), server).href]);
  run("psql", [server, "-c", `drop database if exists ${nameOf(to)}`, "-c", `create database ${nameOf(to)}`]);
  run("psql", [new URL(nameOf(to), server).href, "-v", "ON_ERROR_STOP=1"], dump);
}
