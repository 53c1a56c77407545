import { DEPLOYER_MARKS } from "../../kinds/managers";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, get, isObject, textAt, type Json } from "../../manifest/json";
import { printPath } from "../field-path";
import type { Claim } from "../ownership";
import type { Place } from "./places";
import { isBare, textOf, variableIn, type Placeholder, type Syntax } from "./template";

export const NO_SUBSTITUTION = "kustomize.toolkit.fluxcd.io/substitute";
export const NO_VAULT = "avp.kubernetes.io/ignore";
const LONGEST_VALUE = 500;

/** What the manifest's own annotations say about its placeholders. */
export function syntaxOf({ metadata }: KubeObject): Syntax {
  const marked = (key: string): string | undefined =>
    (textAt(metadata, "annotations", key) ?? textAt(metadata, "labels", key))?.toLowerCase();
  const vault = marked(NO_VAULT) === "true" ? "none" : marked("avp.kubernetes.io/path") ? "keys" : "paths";
  return { noVariables: marked(NO_SUBSTITUTION) === "disabled", vault };
}

/** The deployer that may have filled in variables, by the object's managers or by its marks on one of `marked`. */
export function fillerOf(
  claims: readonly Claim[],
  marked: readonly (KubeObject | null)[],
): "flux" | "argo" | undefined {
  const keys = marked.flatMap((object) =>
    ["labels", "annotations"].flatMap((map) => entriesAt(object, "metadata", map).map(([key]) => key)),
  );
  return (["flux", "argo"] as const).find((deployer) => {
    const { manager, key } = DEPLOYER_MARKS[deployer];
    return claims.some(({ writer }) => manager.test(writer.manager)) || keys.some((each) => key.test(each));
  });
}

/** Whether it can be nothing but a placeholder, whoever deploys the object. */
export function isMeant({ form, text }: Placeholder, { stated, template, path, as }: Place): boolean {
  if (as === "encoded" && isBare(template)) return true;
  if (form !== "variable" || /^ARGOCD_(APP|ENV)_/.test(variableIn(text))) return true;
  return (
    /ontainers\[[^\]]*\]\.image$/.test(printPath(path)) ||
    (/^\$\{\w+:=/.test(text) && as === "text" && stated.length < LONGEST_VALUE && !/\s/.test(stated))
  );
}

export function holdsScript({ template, path }: Place): boolean {
  const isCommand = /\.(command|args)\[\d+\]$/.test(printPath(path)) && /\s/.test(textOf(template));
  return isCommand || textOf(template).startsWith("#!") || /\.(ba)?sh"\]$/.test(printPath(path));
}

/** The variables that a script sets itself. */
export function assignedIn(script: Place): Set<string> {
  const set = /\b(\w+)=(?!"?\$\{\1\b)|\b(?:for|read(?: -\w+)?) (\w+)/g;
  const names = [...textOf(script.template).matchAll(set)].map(([, assigned, bound]) => assigned ?? bound ?? "");
  return new Set(names);
}

/** The variables that the containers of an object are given. */
export function environmentOf(value: Json | undefined): string[] {
  if (Array.isArray(value)) return value.flatMap(environmentOf);
  if (!isObject(value)) return [];
  const env = get(value, "env");
  return Array.isArray(env)
    ? env.flatMap((item) => textAt(item, "name") ?? [])
    : Object.values(value).flatMap(environmentOf);
}
