import { closeSync, openSync } from "node:fs";
import { SqliteAdapter, SqliteDialect, type Dialect, type Driver } from "kysely";
import Database from "libsql";
import { lockFolder } from "./folder-lock";
import { connectionTo, offThread } from "./sqlite-connection";
import { ReadBesideWriteDriver, type Connections } from "./sqlite-driver";
import { databaseIn, refuseNewerFile } from "./sqlite-file";

/** Opens the data folder's database, for this process alone until the dialect's driver is destroyed. */
export function openSqlite(dataDir: string): Dialect {
  // Two engines on one database would take each other's writes for crashes.
  const unlock = lockFolder(dataDir);
  try {
    const file = databaseIn(dataDir);
    // SQLite gives its journal files the mode of this one.
    closeSync(openSync(file, "a", 0o600));
    refuseNewerFile(file);
    const database = new Database(file);
    database.exec("pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on");
    database.exec("pragma busy_timeout = 5000; pragma cache_size = -48000");
    // Each commit of a large push rewrites the same index pages, which are then copied from the journal only once.
    database.exec("pragma wal_autocheckpoint = 15000; pragma journal_size_limit = 64000000");
    const reading = new Database(file);
    reading.exec("pragma query_only = on; pragma busy_timeout = 5000; pragma cache_size = -8000");
    return new FileDialect({
      writing: connectionTo(database, () => {
        foldJournalIn(database);
        database.close();
        unlock();
      }),
      reading: connectionTo(reading),
      offThread: offThread(database),
    });
  } catch (error) {
    unlock();
    throw error;
  }
}

/** SQLite does this as its last connection closes, but libsql keeps one open for as long as a prepared statement lives. */
function foldJournalIn(database: Database.Database): void {
  try {
    database.exec("pragma wal_checkpoint(truncate)");
  } catch {
    // On a full disk the journal stays, as after a crash, and the next start reads it.
  }
}

/** SQLite can roll a schema change back, though Kysely assumes not. Saying so keeps a crash from leaving half a migration. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

class TransactionalDialect extends SqliteDialect {
  override createAdapter(): SqliteAdapter {
    return new TransactionalAdapter();
  }
}

class FileDialect extends TransactionalDialect {
  constructor(private readonly connections: Connections) {
    super({ database: connections.writing });
  }

  override createDriver(): Driver {
    return new ReadBesideWriteDriver(this.connections);
  }
}

/** A database that touches no disk. It may hold copies of rows without those that they refer to. */
export function openMemorySqlite(): Dialect {
  const database = new Database(":memory:");
  database.exec("pragma temp_store = memory; pragma foreign_keys = off");
  return new TransactionalDialect({ database: connectionTo(database) });
}
