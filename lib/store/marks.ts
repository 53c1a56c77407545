import { printJson } from "../manifest/json-text";
import type { Reader } from "./store";
import { listWriters } from "./writers";

const { stringify } = JSON;

/** By topic, a short text that differs once the rows that `reader` sees have changed. */
export const MARKS = {
  async sources({ db }: Reader): Promise<string> {
    return stringify(await db.selectFrom("sources").selectAll().orderBy("name").execute());
  },
  async objects({ db }: Reader): Promise<string> {
    const { fn } = db;
    const rows = db
      .selectFrom("objects")
      .select(["verdict", fn.countAll().as("n"), fn.max("planned_at").as("at"), fn.max("revision_id").as("revision")]);
    return stringify(await rows.groupBy("verdict").orderBy("verdict").execute());
  },
  /** With the history, which holds comments and decisions. */
  async reconciliations(reader: Reader): Promise<string> {
    const { fn } = reader.db;
    const rows = reader.db
      .selectFrom("reconciliations")
      .select(["state", fn.countAll().as("n"), fn.max("updated_at").as("at"), fn.max("checked_at").as("checked")]);
    const steps = reader.db
      .selectFrom("sources")
      .innerJoin("progress", "progress.revision_id", "sources.revision_id")
      .select(fn.max("updated_at").as("at"));
    return stringify([
      await rows.groupBy("state").orderBy("state").execute(),
      await steps.execute(),
      await MARKS.history(reader),
    ]);
  },
  async history({ db }: Reader): Promise<string> {
    return stringify(await db.selectFrom("history").select("id").orderBy("id", "desc").limit(1).execute());
  },
  async fights({ db }: Reader): Promise<string> {
    const rows = db.selectFrom("fights").select(["id", "state", "due_at"]).where("state", "<>", "suspected");
    return stringify(await rows.orderBy("id").execute());
  },
  async writers(reader: Reader): Promise<string> {
    return printJson(await listWriters(reader, {}));
  },
  async shares({ db }: Reader): Promise<string> {
    return stringify(await db.selectFrom("shares").select(["id", "suspended"]).orderBy("id").execute());
  },
};

export function objectPlaces({ db }: Reader): Promise<{ id: string; cluster: string }[]> {
  return db.selectFrom("objects").select(["id", "cluster"]).orderBy("id").execute();
}
