import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pino } from "pino";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { certificateOf } from "../../lib/sandbox/credentials";
import { startDaemon } from "../../lib/sandbox/programs";
import { openPostgresStore } from "../../lib/store/db/postgres/open";
import { SECRET_KEY } from "../support/database";
import { databaseOn, query, startPostgres } from "../support/postgres";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const PGBOUNCER = [...process.env.PATH.split(delimiter), "/usr/sbin"]
  .map((bin) => join(bin, "pgbouncer"))
  .find(existsSync);
// The control plane's own certificate is valid for 127.0.0.1, and comes from an authority that nothing else trusts.
const certificate = certificateOf(dirname(sharedCluster().kubeconfig));

let postgres;
beforeAll(async () => {
  const [cert, key] = [certificate, certificate.replace(/crt$/, "key")].map((file) => readFileSync(file));
  postgres = await startPostgres({ cert, key });
});
afterAll(() => postgres?.stop());

async function open(databaseUrl) {
  const options = { databaseUrl, dataDir: folderForTest(), secretKey: SECRET_KEY, log: pino({ level: "silent" }) };
  await (await openPostgresStore(options)).close();
}

async function pooled(mode) {
  const [url, dir, port] = [new URL(await databaseOn(postgres.url)), folderForTest(), await freePort()];
  const settings = [
    `[databases]\n* = host=127.0.0.1 port=${url.port} user=${url.username} password=${url.password}`,
    `[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = ${mode}`,
  ];
  writeFileSync(join(dir, "pgbouncer.ini"), `${settings.join("\n")}\n`);
  const daemon = startDaemon(PGBOUNCER, [...(process.getuid() === 0 ? ["-u", "nobody"] : []), "pgbouncer.ini"], dir);
  onTestFinished(() => daemon.stop());
  url.port = String(port);
  await until("PgBouncer to answer", () => query(url.href, "select").catch(() => null));
  return url.href;
}

test("a private authority is refused with the setting that trusts it, and with no library's warning", async () => {
  const url = await databaseOn(postgres.url);
  const warn = vi.spyOn(process, "emitWarning");
  await expect(open(`${url}?sslmode=require`)).rejects.toThrow(/certificate.*sslrootcert=/);
  await open(`${url}?sslmode=require&sslrootcert=${certificate}`);
  expect(warn).not.toHaveBeenCalled();
});

test.skipIf(!PGBOUNCER)("PgBouncer is refused in transaction mode, and used in session mode", async () => {
  await expect(open(await pooled("transaction"))).rejects.toThrow(/PgBouncer.*session/);
  await expect(open(await pooled("session"))).resolves.toBeUndefined();
});
