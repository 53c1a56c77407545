import { sql, SqliteAdapter, type Kysely } from "kysely";

const REFUSAL = "The audit log is append-only";

/** A `trimmed` entry, whose message is a time, releases what came before that time. It is itself never released. */
const KEPT = `old.type = 'trimmed'
  or not exists (select 1 from history trim_entry where trim_entry.type = 'trimmed' and trim_entry.message > old.created_at)`;

const SQLITE = [
  `create trigger history_no_update before update on history begin select raise(abort, '${REFUSAL}'); end`,
  `create trigger history_no_delete before delete on history when ${KEPT} begin select raise(abort, '${REFUSAL}'); end`,
];

const POSTGRES = [
  `create function history_guard() returns trigger language plpgsql as $$ begin
    if tg_op <> 'DELETE' then raise exception '${REFUSAL}'; end if;
    if ${KEPT} then raise exception '${REFUSAL}'; end if;
    return old;
  end $$`,
  "create trigger history_no_change before update or delete on history for each row execute function history_guard()",
  "create trigger history_no_truncate before truncate on history execute function history_guard()",
];

/** Makes the database refuse to change an audit entry, and to delete one unless the log itself says that it was. */
export async function keepAppendOnly(db: Kysely<unknown>): Promise<void> {
  const statements = db.getExecutor().adapter instanceof SqliteAdapter ? SQLITE : POSTGRES;
  for (const statement of statements) await sql.raw(statement).execute(db);
}
