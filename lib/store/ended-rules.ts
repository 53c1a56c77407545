import { parseJson, printJson } from "../manifest/json-text";
import type { Rule } from "../rules/rule";
import type { Reader, Transaction } from "./store";

const REMEMBERED = 100;

/** The keep rules that ended last. They excuse nothing, but let a plan say that it replaces what one kept. */
export async function endedRules({ db }: Reader, source: string): Promise<Rule[]> {
  const row = await db.selectFrom("sources").select("ended_rules").where("name", "=", source).executeTakeFirst();
  return parseJson(row?.ended_rules ?? "[]") as Rule[];
}

export async function addEndedRules(transaction: Transaction, source: string, rules: Rule[]): Promise<void> {
  const ended_rules = printJson([...(await endedRules(transaction, source)), ...rules].slice(-REMEMBERED));
  await transaction.db.updateTable("sources").set({ ended_rules }).where("name", "=", source).execute();
}
