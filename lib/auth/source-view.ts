import type { Identity, Source, SourceRules } from "../api/contract";
import { may } from "../api/may";
import { whyNotThroughout } from "../api/source-rights";
import { soleText } from "../plan/glob";
import type { Rule } from "../plan/rule";

/** A source's rules and its last error may name objects that someone who sees a part of it must not learn of. */
export function sourceAsSeenBy(caller: Identity, source: Source): Source {
  if (whyNotThroughout(caller, "viewer", source) === null) return source;
  const isSeen = seenBy(caller, source);
  return {
    ...source,
    rules: source.rules.filter(isSeen),
    keptRules: source.keptRules.filter(isSeen),
    lastError: source.lastError && "The source has an error, which those who may view all of it can read.",
  };
}

export function rulesAsSeenBy(
  caller: Identity,
  source: Source,
  { rules, declared, version }: SourceRules,
): SourceRules {
  if (whyNotThroughout(caller, "viewer", source) === null) return { rules, declared, version };
  const isSeen = seenBy(caller, source);
  return { rules: rules.filter(isSeen), declared: rules.slice(0, declared).filter(isSeen).length, version };
}

function seenBy(caller: Identity, { name, cluster }: Source): (rule: Rule) => boolean {
  return ({ match = {} }) =>
    match.namespace === undefined
      ? match.name === undefined
      : may(caller, "viewer", { cluster, source: name, namespace: soleText(match.namespace) });
}
