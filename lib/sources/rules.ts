import { hash as digest } from "node:crypto";
import { describeRef, type ObjectRef } from "../manifest/identity";
import { canonicalJson, printJson } from "../manifest/json-text";
import { ApiError } from "../model/error";
import { MAX_RULES, type NewRule, type RulesEdit, type SourceRules } from "../model/records";
import { subjectOf } from "../rules/kept-value";
import { expiryOf, type Rule } from "../rules/rule";
import { appendAudit, type Actor } from "../store/audit";
import { addEndedRules } from "../store/ended-rules";
import { appendSourceHistory } from "../store/history";
import { findSource, saveSource, type StoredSource } from "../store/sources";
import type { Store, Transaction } from "../store/store";
import { listOf, plural } from "../text/wording";

/** A PUT of the source replaces `rules` alone, so that a pipeline never undoes what a person decided to keep. */
export type RuleLists = Pick<StoredSource, "rules" | "keptRules">;

export function allRules({ rules, keptRules }: RuleLists): Rule[] {
  return [...rules, ...keptRules];
}

export function editable(lists: RuleLists): SourceRules {
  const version = digest("sha256", textOf([lists.rules, lists.keptRules]), "base64url");
  return { rules: allRules(lists), declared: lists.rules.length, version };
}

/** Only the server says who made a rule, and when. */
export function unsigned(rule: Rule): Rule {
  const copy = { ...rule };
  delete copy.createdBy;
  delete copy.createdAt;
  return copy;
}

/** A rule that is as it was keeps its list and its author. Any other is now the editor's. */
export function withEdit(lists: RuleLists, { rules, version }: RulesEdit, by: string): RuleLists {
  if (version !== editable(lists).version)
    throw new ApiError(
      "stale-rules",
      "The rules have changed since you loaded them. Load them again, and redo your edit.",
    );
  const [isDeclared, isKept] = [among(lists.rules), among(lists.keptRules)];
  return {
    rules: rules.filter(isDeclared),
    keptRules: rules.filter((rule) => !isDeclared(rule)).map((rule) => (isKept(rule) ? rule : signed(rule, by))),
  };
}

/** A rule about the same thing as an earlier one takes its place. */
export function withRule(
  lists: RuleLists,
  { rule, reason, expiresAt = rule.expiresAt }: NewRule,
  by: string,
): RuleLists {
  const added = signed({ ...rule, reason, ...(expiresAt !== undefined && { expiresAt }) }, by);
  if (expiryOf(added) <= Date.now()) throw new ApiError("invalid-request", "expiresAt has already passed.");
  const others = lists.keptRules.filter((other) => subjectOf(other) !== subjectOf(added));
  if (lists.rules.length + others.length >= MAX_RULES)
    throw new ApiError("invalid-request", `A source takes up to ${MAX_RULES} rules. Remove one first.`);
  return { rules: lists.rules, keptRules: [...others, added] };
}

/** False, with nothing recorded, if the rules are the same, as they are at most runs of a pipeline. */
export async function recordRules(
  transaction: Transaction,
  before: RuleLists | undefined,
  after: StoredSource,
  by: Actor,
): Promise<boolean> {
  const [old, now] = [before ? allRules(before) : [], allRules(after)];
  if (textOf(old) === textOf(now)) return false;
  const [wasThere, isThere] = [among(old), among(now)];
  const [added, removed] = [now.filter((rule) => !wasThere(rule)), old.filter((rule) => !isThere(rule))];
  const parts = Object.entries({ added, removed }).filter(([, rules]) => rules.length > 0);
  const summary = parts.map(([verb, rules]) => `${plural(rules.length, "rule")} ${verb}`).join(", ");
  const lines = [
    ...added.map((rule) => `+ ${printJson(unsigned(rule))}`),
    ...removed.map((rule) => `- ${printJson(rule)}`),
  ];
  await appendSourceHistory(
    transaction,
    { source: after.name, summary: summary || "Rules reordered" },
    {
      type: "rules-changed",
      by,
      comment: added.length === 1 ? added[0]?.reason : undefined,
      message: lines.join("\n"),
    },
  );
  return true;
}

function signed(rule: Rule, by: string): Rule {
  return { ...rule, createdBy: by, createdAt: new Date().toISOString() };
}

function among(rules: Rule[]): (rule: Rule) => boolean {
  const texts = new Set(rules.map(textOf));
  return (rule) => texts.has(textOf(rule));
}

function textOf(rules: Rule | Rule[] | Rule[][]): string {
  return canonicalJson(rules);
}

/** Keep rules of one object, whose value has given way to a new manifest or a later rule. */
export interface Ending {
  objectId: string;
  ref: ObjectRef;
  rules: Rule[];
}

/** False if the rules are gone already. */
export async function endRules(transaction: Transaction, name: string, ending: Ending): Promise<boolean> {
  const source = await findSource(transaction, name);
  const isOver = among(ending.rules);
  const ended = source?.keptRules.filter(isOver) ?? [];
  if (!source || ended.length === 0) return false;
  await saveSource(transaction, { ...source, keptRules: source.keptRules.filter((rule) => !isOver(rule)) });
  await addEndedRules(transaction, name, ended);
  for (const rule of ended) {
    await appendAudit(transaction, {
      type: "rule-ended",
      source: name,
      objectId: ending.objectId,
      summary: `${describeRef(ending.ref)} has moved on at ${listOf(rule.paths ?? [])}, so the earlier value there is no longer kept`,
      comment: rule.reason,
      message: printJson(rule),
    });
  }
  return true;
}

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
