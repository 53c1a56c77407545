import { identityOf } from "../manifest/identity";
import type { RevisionOrigin } from "../model/records";
import { REF_COLUMNS, refFrom } from "./lists";
import type { Reader } from "./store";

const MOST_SEARCHED = 200;

/** The revision that was made of a commit. If others followed before the source looked, it is the first since `at`. */
export async function revisionAfter(
  { db }: Reader,
  source: string,
  { commit, at }: { commit: string; at: string | null },
): Promise<string | undefined> {
  const select = db.selectFrom("revisions").select(["id", "origin", "created_at"]).where("source", "=", source);
  const loads = (await select.orderBy("id", "desc").limit(MOST_SEARCHED).execute()).flatMap((row) => {
    const origin = JSON.parse(row.origin) as RevisionOrigin;
    return origin.type === "git" ? { ...row, hash: origin.commit.hash } : [];
  });
  const exact = loads.findLast(({ hash }) => hash === commit);
  return (exact ?? loads.findLast((load) => at !== null && Date.parse(load.created_at) >= Date.parse(at)))?.id;
}

/** The identities of a source's objects that wait for a write. */
export async function differingObjects({ db }: Reader, source: string): Promise<string[]> {
  const rows = await db
    .selectFrom("objects")
    .select(REF_COLUMNS)
    .where("source", "=", source)
    .where("verdict", "in", ["create", "update", "recreate", "delete"])
    .execute();
  return rows.map((row) => identityOf(refFrom(row)));
}
