import { groupBy } from "../../manifest/group-by";
import { describeRef } from "../../manifest/identity";
import { canonicalJson, printJson } from "../../manifest/json-text";
import type { WrittenField } from "../../model/records";
import { newWritersOf } from "../../plan";
import type { Findings } from "../../plan/types";
import { hasKeptValue, isForOneObject } from "../../rules/kept-value";
import { ruleApplies, type Rule } from "../../rules/rule";
import type { Ending } from "../../sources/rules";
import { noteOverruled } from "../../store/hidden-changes";
import { noteWritings } from "../../store/writers";
import type { Context } from "../context";
import { planInputOf, targetOf, type Assessment } from "./assess";
import type { Entry } from "./entry";

const LONGEST_VALUE = 500;

/** Stores what plans find besides their verdicts: new writers, changes that a rule hid, and rules that are over. */
export class FindingsRecorder {
  /** What the store was last told of each object, where that was anything. */
  readonly #told = { additions: new WeakMap<Entry, string>(), overruled: new WeakMap<Entry, string>() };

  constructor(
    private readonly context: Context,
    private readonly endRules: (source: string, ending: Ending) => Promise<void>,
  ) {}

  /** Call it before the plan is recorded, which makes the object settled. Costs nothing where there is no finding. */
  note(entry: Entry, assessment: Assessment): void {
    const { findings, wanted } = assessment;
    if (findings) {
      this.#noteAdditions(entry, assessment, findings);
      this.#noteOverruled(entry, assessment, findings);
    }
    const rules = endingRules(entry, assessment);
    if (rules.length > 0)
      this.#keepTrying(entry, this.endRules(wanted.source.name, { objectId: entry.id, ref: wanted.ref, rules }));
  }

  #noteAdditions(entry: Entry, { wanted, situation }: Assessment, { additions }: Findings): void {
    if (situation.kind !== "comparable" || !isNews(this.#told.additions, entry, additions)) return;
    const input = planInputOf(targetOf(entry, wanted), situation, "full");
    for (const [manager, theirs] of groupBy(additions, ({ manager }) => manager)) {
      const describe = (): WrittenField[] =>
        newWritersOf(input)
          .flatMap((writer) => (writer.manager === manager ? writer.fields : []))
          .map(({ path, observed }) => ({
            path,
            ...(printJson(observed).length <= LONGEST_VALUE && { value: observed }),
          }));
      const paths = theirs.map(({ path }) => path);
      const writing = { objectId: entry.id, manager, paths, describe: entry.previous && describe };
      this.#keepTrying(entry, this.context.store.batchedItem(noteWritings, writing));
    }
  }

  #noteOverruled(entry: Entry, { wanted }: Assessment, { overruled, hidden }: Findings): void {
    const told = overruled.length === 0 ? [] : [wanted.hash, overruled, hidden];
    if (!isNews(this.#told.overruled, entry, told)) return;
    const item = { objectId: entry.id, manifestHash: wanted.hash, overruled, hidden };
    this.#keepTrying(entry, this.context.store.batchedItem(noteOverruled, item));
  }

  /** The object's next plan finds the same again, and then stores it. */
  #keepTrying(entry: Entry, storing: Promise<unknown>): void {
    const { store, log, registry } = this.context;
    storing.catch((err: unknown) => {
      for (const told of Object.values(this.#told)) told.delete(entry);
      if (store.health.problem === null && registry.get(entry.id) === entry)
        log.error({ object: describeRef(entry.wanted.ref), err }, "What a plan found could not be stored");
    });
  }
}

function isNews(told: WeakMap<Entry, string>, entry: Entry, finding: readonly unknown[]): boolean {
  const text = finding.length === 0 ? "" : JSON.stringify(finding);
  if (text === (told.get(entry) ?? "")) return false;
  told.set(entry, text);
  return true;
}

/** A rule from the source's settings is its author's to remove. Dropping the object changes its manifest everywhere. */
function endingRules(entry: Entry, { wanted, findings }: Assessment): Rule[] {
  const isDropped = wanted.claim === null;
  if (!isDropped && !findings?.spent.length) return [];
  const spent = new Set(findings?.spent.map((rule) => canonicalJson(rule)));
  const { desired } = targetOf(entry, wanted);
  return wanted.source.keptRules.filter(
    (rule) =>
      hasKeptValue(rule) &&
      isForOneObject(rule, wanted.ref.namespace !== null) &&
      (isDropped ? ruleApplies(rule, desired) : spent.has(canonicalJson(rule))),
  );
}
