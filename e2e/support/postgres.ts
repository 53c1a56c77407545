import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "../../lib/sandbox/control-plane";
import { startDaemon } from "../../lib/sandbox/programs";
import { postgresFolder } from "./programs";
import { removeFolder, temporaryFolder } from "./temporary-folder";
import { until } from "./until";

const NOBODY = 65534;

export async function query(url: string, text: string, values: unknown[] = []) {
  const client = new pg.Client({ connectionString: url });
  try {
    await client.connect();
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The URL of a database on the server at `url`, which is created if need be. It sorts text as a locale does. */
export async function databaseOn(url: string, name = `test_${randomBytes(8).toString("hex")}`) {
  const [exists] = await query(url, "select from pg_database where datname = $1", [name]);
  if (!exists) await query(url, `create database ${name} template template0 locale_provider icu icu_locale 'en-US'`);
  return new URL(name, url).href;
}

/** A PostgreSQL on loopback that asks for a password, and never outlives this process. With `tls`, it offers that too. */
export async function startPostgres(tls?: { cert: Buffer; key: Buffer }) {
  const [bin, dir, port] = [await postgresFolder(), temporaryFolder(), await freePort()];
  const [data, passwordFile, password] = [join(dir, "data"), join(dir, "password"), randomBytes(12).toString("hex")];
  writeFileSync(passwordFile, password);
  // PostgreSQL refuses to run as root.
  const isRoot = process.getuid() === 0;
  if (isRoot) for (const path of [dir, passwordFile]) chownSync(path, NOBODY, NOBODY);
  const [launcher, ...as] = isRoot ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : ["env"];

  const initial = ["-D", data, "-U", "tester", "--pwfile", passwordFile, "-A", "scram-sha-256", "-E", "UTF8"];
  await promisify(execFile)(launcher, [...as, join(bin, "initdb"), ...initial, "--locale=C", "--no-sync"], {
    cwd: dir,
  });
  for (const [name, pem] of tls ? Object.entries({ "server.crt": tls.cert, "server.key": tls.key }) : []) {
    writeFileSync(join(data, name), pem, { mode: 0o600 });
    if (isRoot) chownSync(join(data, name), NOBODY, NOBODY);
  }
  const settings = [
    `ssl=${tls ? "on" : "off"}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "fsync=off",
    "dynamic_shared_memory_type=mmap",
  ];
  const flags = ["-D", data, "-p", String(port), ...settings.flatMap((setting) => ["-c", setting])];
  const url = `postgresql://tester:${password}@127.0.0.1:${port}/postgres`;
  let daemon;

  async function resume() {
    daemon = startDaemon(launcher, [...as, join(bin, "postgres"), ...flags], dir);
    const ready = until("PostgreSQL to answer", () => query(url, "select").catch(() => null));
    const outcome = await Promise.race([ready, daemon.ended]);
    if (outcome instanceof Error) throw outcome;
  }

  /** Ends it with no warning to its clients. `resume` brings it back, on the same port and data. */
  async function halt() {
    process.kill(parseInt(readFileSync(join(data, "postmaster.pid"), "utf8")), "SIGQUIT");
    await daemon.ended;
  }

  await resume();
  return { url, bin, password, halt, resume, stop: () => daemon.stop().then(() => removeFolder(dir)) };
}
