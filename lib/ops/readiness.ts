import type { Reader } from "../store/store";
import { promptly } from "./patience";

/** Reads a real table, so that a connection to an emptied database does not pass. */
export async function databaseAnswers({ db }: Reader): Promise<boolean> {
  return (await promptly(db.selectFrom("key_checks").select("fingerprint").executeTakeFirst())) !== undefined;
}
