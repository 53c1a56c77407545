import { mkdirSync } from "node:fs";
import {
  DataTypeNode,
  Kysely,
  OperationNodeTransformer,
  PostgresDialect,
  RawNode,
  type ColumnDefinitionNode,
  type Dialect,
  type KyselyPlugin,
  type PostgresPoolClient,
} from "kysely";
import pg from "pg";
import type { Logger } from "pino";
import { Store } from "../../store";
import { openVault } from "../data-folder";
import { postgresFault, unreachable } from "../health";
import { migrate } from "../migrations";
import type { Tables } from "../tables";
import { Replicas } from "./replicas";

/** For migrations. Text then sorts as in SQLite, whatever the database's locale: most ignore the spaces in a sort key. */
const BYTEWISE: KyselyPlugin = {
  transformQuery: ({ node }) => new BytewiseColumns().transformNode(node),
  transformResult: ({ result }) => Promise.resolve(result),
};

interface Options {
  databaseUrl: string;
  dataDir: string;
  secretKey?: string | undefined;
  log: Logger;
}

const CONNECTIONS = 10;
const CONNECT_MS = 10_000;
/** Longer than a frozen replica can hold the write lock. */
const QUERY_MS = 30_000;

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

class BytewiseColumns extends OperationNodeTransformer {
  protected override transformColumnDefinition(node: ColumnDefinitionNode): ColumnDefinitionNode {
    const isText = DataTypeNode.is(node.dataType) && node.dataType.dataType === "text";
    return isText ? { ...node, dataType: RawNode.createWithSql('text collate "C"') } : node;
  }
}

/** No error here quotes the URL, which may hold a password. */
function connectionOf(text: string): pg.ClientConfig {
  const connectionString = text.trim();
  const url = URL.parse(connectionString);
  // Part of a password that is not escaped would be taken for the host, and errors name that.
  if (!url || !/^postgres(ql)?:$/.test(url.protocol) || `${url.pathname}${url.search}${url.hash}`.includes("@")) {
    throw new Error(
      "DRIFTGATE_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE, with special characters percent-encoded.",
    );
  }
  // The driver verifies the server under these modes too, but warns that a later version will not.
  const verifying = connectionString.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/, "verify-full");
  const asLibpq = url.searchParams.get("uselibpqcompat") === "true";
  return {
    connectionString: asLibpq ? connectionString : verifying,
    connectionTimeoutMillis: CONNECT_MS,
    fallback_application_name: "driftgate",
  };
}

function openPostgres(connection: pg.ClientConfig): Dialect {
  const pool = new pg.Pool({ ...connection, max: CONNECTIONS, query_timeout: QUERY_MS });
  // Unheard, these would end the process. The pool drops a broken connection, and a query on one fails by itself.
  pool.on("error", () => undefined).on("connect", (client) => client.on("error", () => undefined));
  const connect = (): Promise<PostgresPoolClient> =>
    pool.connect().then(guarded, (error: unknown) => {
      throw unreachable(error);
    });
  return new PostgresDialect({ pool: { connect, end: () => pool.end() } });
}

/** A connection that failed through no fault of a query may be frozen, or lead to a standby, so it is never used again. */
function guarded(client: pg.PoolClient): PostgresPoolClient {
  let fault: Error | undefined;
  async function query(sql: string, parameters: readonly unknown[]): Promise<unknown> {
    if (fault) throw fault;
    return client.query(sql, parameters.map(storable)).catch((error: unknown) => {
      fault = error instanceof pg.DatabaseError ? postgresFault(error, sql) : unreachable(error, sql);
      throw fault ?? error;
    });
  }
  return { query: query as PostgresPoolClient["query"], release: () => client.release(fault) };
}

/** PostgreSQL refuses text that holds a NUL. */
function storable(value: unknown): unknown {
  return typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value;
}
