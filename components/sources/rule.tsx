import { useState, type ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { printJson } from "@/lib/manifest/json-text";
import type { Rule } from "@/lib/rules/rule";
import { describeKept } from "./kept-value";
import styles from "./sources.module.css";

const VERBS: Record<Rule["compare"], string> = {
  ignore: "Ignore",
  keep: "Keep",
  "ride-along": "Ride along",
  exact: "Compare exactly",
  "if-set": "Compare if set",
  quantity: "Compare as quantities",
  immutable: "Treat as immutable",
  default: "Assume a default for",
  "one-of": "Allow one of",
};

/** `isDeclared` is for a rule that came with the source's settings. */
export function RuleDescription({ rule, isDeclared }: { rule: Rule; isDeclared: boolean }): ReactNode {
  const [now] = useState(Date.now);
  const { reason, createdBy, createdAt } = rule;
  const expiry = rule.expiresAt === undefined ? undefined : new Date(rule.expiresAt);
  const isExpired = expiry !== undefined && expiry.getTime() <= now;
  const until = expiry && `${expiry.toISOString().slice(0, 16).replace("T", " ")} UTC`;

  return (
    <div className={styles.rule} data-expired={isExpired}>
      <p>
        {isExpired && <span className={styles.tag}>Expired</span>} <strong>{VERBS[rule.compare]}</strong>{" "}
        {rule.paths && <code>{rule.paths.join(", ")}</code>} {detailOf(rule)} <span>in {scopeOf(rule)}</span>
      </p>
      {reason && <q>{reason}</q>}
      <p className={styles.muted}>
        {isDeclared ? (
          "From the source’s settings"
        ) : (
          <>
            Added by <b>{createdBy}</b>
          </>
        )}{" "}
        {!isDeclared && createdAt && <Age at={createdAt} />} ·{" "}
        {until ? `${isExpired ? "expired" : "expires"} ${until}` : lifeOf(rule, isDeclared)}
      </p>
    </div>
  );
}

function lifeOf(rule: Rule, isDeclared: boolean): string {
  return !isDeclared && "insteadOf" in rule ? "ends when the manifest changes there" : "never expires";
}

function detailOf(rule: Rule): string | undefined {
  switch (rule.compare) {
    case "ignore":
      return setBy(rule);
    case "keep":
      return [describeKept(rule), setBy(rule)].filter(Boolean).join(" ");
    case "default":
      return `of ${printJson(rule.value)}`;
    case "one-of":
      return `chosen by ${rule.by}`;
    default:
      return undefined;
  }
}

function setBy({ paths, managers }: { paths?: string[]; managers?: string[] }): string | undefined {
  return managers && `${paths ? "when set by" : "fields set by"} ${managers.join(" or ")}`;
}

function scopeOf({ match = {} }: Rule): string {
  const { labels = {}, labelSelector, annotationSelector } = match;
  const [group, version, kind, namespace, name] = (["group", "version", "kind", "namespace", "name"] as const).map(
    (part) => [match[part] ?? []].flat().join(" or "),
  );
  const api = [group, version].filter(Boolean).join("/");
  const what = `${kind || "object"}${api && ` (${api})`}`;
  const which = name
    ? `${what} ${namespace ? `${namespace}/` : ""}${name}`
    : `every ${what}${namespace ? ` of namespace ${namespace}` : ""}`;
  const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  const labelled = [...pairs, labelSelector].filter(Boolean).join(", ");
  return [which, labelled && `labelled ${labelled}`, annotationSelector && `annotated ${annotationSelector}`]
    .filter(Boolean)
    .join(" ");
}
