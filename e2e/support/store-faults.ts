import { execFileSync, spawnSync } from "node:child_process";
import { SECRET_KEY } from "./database";
import { query, startPostgres } from "./postgres";
import { until } from "./until";

/** Past the limit, a process's writes to any file fail. Lowering and raising a soft limit takes no privilege. */
export function limitFileSize(pid: number, bytes: number | "unlimited") {
  execFileSync("prlimit", ["--pid", String(pid), `--fsize=${bytes}:`]);
}

export const hasPrlimit = () => spawnSync("prlimit", ["--version"]).status === 0;

const envOf = ({ url }) => ({ DRIFTGATE_DATABASE_URL: url, DRIFTGATE_SECRET_KEY: SECRET_KEY });

/** Ways for a server's database to fail and recover. The server is started with `env`. Null where one cannot be had. */
export const STORE_FAULTS = {
  "the disk is full": () =>
    hasPrlimit()
      ? {
          env: { DRIFTGATE_DATABASE_URL: "" },
          says: /disk/,
          reads: true,
          begin: ({ child }) => limitFileSize(child.pid, 0),
          end: ({ child }) => limitFileSize(child.pid, "unlimited"),
          close() {},
        }
      : null,

  async "PostgreSQL is down"() {
    const postgres = await startPostgres();
    const { halt: begin, resume: end, stop: close } = postgres;
    return { env: envOf(postgres), says: /cannot reach its database/, reads: false, begin, end, close };
  },

  async "PostgreSQL takes no writes"() {
    const postgres = await startPostgres();
    async function setReadOnly(value: "on" | "off") {
      await query(postgres.url, `alter system set default_transaction_read_only = ${value}`);
      await query(postgres.url, "select pg_reload_conf()");
      await until(`read-only to be ${value}`, async () => {
        const [{ transaction_read_only: now }] = await query(postgres.url, "show transaction_read_only");
        return now === value;
      });
    }
    const [begin, end] = [() => setReadOnly("on"), () => setReadOnly("off")];
    return { env: envOf(postgres), says: /read-only/, reads: true, begin, end, close: postgres.stop };
  },
};
