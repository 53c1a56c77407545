import type { RULES } from "../api/contracts/rules";
import { may } from "../model/may";
import type { Identity, Source, SourceRules } from "../model/records";
import { refuseIf } from "../model/requirement";
import { whyNotAddRule, whyNotEditRules, whyNotThroughout } from "../model/source-rights";
import type { Rule } from "../rules/rule";
import { editable } from "../sources/rules";
import { getObject } from "../store/objects";
import { getSource } from "../store/sources";
import { soleText } from "../text/glob";
import type { Handlers } from "./handler";

export const ruleHandlers: Handlers<typeof RULES> = {
  getRules: {
    async run({ caller, seen, params }) {
      const source = await getSource(seen, params.name);
      return rulesAsSeenBy(caller, source, editable(source));
    },
  },
  editRules: {
    check: async ({ caller, seen, params }) => refuseIf(whyNotEditRules(caller, await getSource(seen, params.name))),
    run: ({ engines, caller, params: { name }, body }) => engines.of(name).editRules(name, body, caller),
  },
  addRule: {
    check: async ({ caller, seen, params, body }) =>
      refuseIf(whyNotAddRule(caller, await getSource(seen, params.name), body.rule)),
    async run({ engines, caller, seen, params: { name }, body }) {
      const source = await getSource(seen, name);
      return rulesAsSeenBy(caller, source, await engines.of(name).addRule(name, body, caller));
    },
  },
  previewRule: {
    async check({ caller, seen, params, body }) {
      const source = await getSource(seen, params.name);
      const { namespace } = await getObject(seen, body.objectId);
      const match = body.scope === "object" && namespace !== null ? { namespace } : {};
      refuseIf(whyNotAddRule(caller, source, { match }));
    },
    async run({ engines, caller, params: { name }, body }) {
      const preview = await engines.of(name).previewRule(name, body);
      return { ...preview, items: preview.items.filter(({ object }) => may(caller, "viewer", object)) };
    },
  },
};

function rulesAsSeenBy(caller: Identity, source: Source, { rules, declared, version }: SourceRules): SourceRules {
  if (seesAll(caller, source)) return { rules, declared, version };
  const isSeen = isRuleSeenBy(caller, source);
  return { rules: rules.filter(isSeen), declared: rules.slice(0, declared).filter(isSeen).length, version };
}

/** Whoever may edit a source sends its settings and rules back, and would drop what they were not shown. */
export function seesAll(caller: Identity, source: Source): boolean {
  const everywhere = { cluster: source.cluster, source: source.name, namespace: null };
  return may(caller, "viewer", everywhere) || whyNotThroughout(caller, "admin", source) === null;
}

export function isRuleSeenBy(caller: Identity, source: Source): (rule: Rule) => boolean {
  const { name, cluster } = source;
  const seesEachObject = whyNotThroughout(caller, "viewer", source) === null;
  return ({ match = {} }) =>
    match.namespace === undefined
      ? match.name === undefined || seesEachObject
      : may(caller, "viewer", { cluster, source: name, namespace: soleText(match.namespace) });
}
