import { get, listAt, textAt, type Json } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";

const unordered = (items: Json[]): string => items.map(canonicalJson).sort().join();

/** What each setting comes to in a webhook. */
const ASPECTS: Record<string, (webhook: Json | undefined) => unknown> = {
  namespaces: (webhook) =>
    unordered(
      listAt(webhook, "namespaceSelector", "matchExpressions")
        .filter(isByName)
        .flatMap((each) => listAt(each, "values")),
    ),
  kinds: (webhook) =>
    unordered(listAt(webhook, "rules").map((rule) => [listAt(rule, "apiGroups"), listAt(rule, "resources")])),
  requesters: (webhook) =>
    textAt(
      listAt(webhook, "matchConditions").find((each) => textAt(each, "name") === "chosen-requester"),
      "expression",
    ),
  "failure policy": (webhook) => get(webhook, "failurePolicy"),
  "secret path": (webhook) =>
    textAt(webhook, "clientConfig", "service", "path") ??
    /\/admit\/.*/.exec(textAt(webhook, "clientConfig", "url") ?? "")?.[0],
};

/** Managed clusters add expressions of their own, to spare their system namespaces. */
function isByName(expression: Json): boolean {
  return textAt(expression, "key") === "kubernetes.io/metadata.name" && textAt(expression, "operator") === "In";
}

/** The settings of a gate that the webhook configuration in its cluster has not caught up with. */
export function outdatedIn(installed: Json, wanted: Json): string[] {
  const [[live], [webhook]] = [listAt(installed, "webhooks"), listAt(wanted, "webhooks")];
  return Object.entries(ASPECTS).flatMap(([name, of]) => (of(live) === of(webhook) ? [] : name));
}
