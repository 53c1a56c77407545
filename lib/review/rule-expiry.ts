import { printJson } from "../manifest/json-text";
import { expiryOf, type Rule } from "../rules/rule";
import { appendSourceHistory } from "../store/history";
import type { Store } from "../store/store";

/** Records each expired rule once, however often it is asked, so one that lapsed while the server was down counts too. */
export function recordExpiries(store: Store, source: string, expired: readonly Rule[]): Promise<void> {
  return store.transaction(async (transaction) => {
    const recorded = await transaction.db
      .selectFrom("history")
      .select("message")
      .where("source", "=", source)
      .where("type", "=", "rule-expired")
      .execute();
    const known = new Set(recorded.map(({ message }) => message));
    for (const rule of expired) {
      const message = printJson(rule);
      if (known.has(message)) continue;
      known.add(message);
      const summary = `A rule expired at ${new Date(expiryOf(rule)).toISOString()}`;
      await appendSourceHistory(
        transaction,
        { source, summary },
        { type: "rule-expired", comment: rule.reason, message },
      );
    }
  });
}
