import { get, listAt, textAt, type Json } from "../../manifest/json";
import { listOf } from "../../text/wording";
import { writtenAround, type Change } from "../difference";
import type { Impact } from "../types";

/** One verb on one thing. `name` is `*` where a rule names no objects. */
interface Permission {
  verb: string;
  group: string;
  resource: string;
  name: string;
}

export function accessImpacts(change: Change): Impact[] {
  if (/^(Cluster)?Role\.rbac\./.test(change.kind)) return roleImpacts(change);
  return /^(Cluster)?RoleBinding\.rbac\./.test(change.kind) ? bindingImpacts(change) : [];
}

function roleImpacts(change: Change): Impact[] {
  if (get(change.after, "aggregationRule") !== undefined) {
    const paths = change.before ? writtenAround(change, "aggregationRule") : [];
    const message = "The role gathers its access from a different set of roles.";
    return paths.length > 0 ? [{ kind: "access-changed", message, paths }] : [];
  }
  const [before, after] = [permissionsOf(change.before), permissionsOf(change.after)];
  const paths = writtenAround(change, "rules");
  const impact = (kind: Impact["kind"], verb: string, having: Permission[], lacking: Permission[]): Impact[] => {
    const beyond = having.filter((permission) => !lacking.some((other) => grants(other, permission)));
    return beyond.length > 0 ? [{ kind, message: `The role ${verb} access: ${describe(beyond)}.`, paths }] : [];
  };
  return [...impact("access-gained", "gains", after, before), ...impact("access-lost", "loses", before, after)];
}

function permissionsOf(role: Json): Permission[] {
  return listAt(role, "rules").flatMap((rule) => {
    const texts = (field: string): string[] => listAt(rule, field).filter((item) => typeof item === "string");
    const names = texts("resourceNames").length > 0 ? texts("resourceNames") : ["*"];
    const resources = texts("apiGroups").flatMap((group) =>
      texts("resources").flatMap((resource) => names.map((name) => ({ group, resource, name }))),
    );
    const urls = texts("nonResourceURLs").map((resource) => ({ group: "", resource, name: "*" }));
    return [...resources, ...urls].flatMap((target) => texts("verbs").map((verb) => ({ verb, ...target })));
  });
}

function grants(held: Permission, wanted: Permission): boolean {
  const fits = (part: keyof Permission): boolean => held[part] === "*" || held[part] === wanted[part];
  const isUrl = wanted.resource.startsWith("/");
  const byUrlPrefix =
    held.resource.startsWith("/") &&
    held.resource.endsWith("*") &&
    wanted.resource.startsWith(held.resource.slice(0, -1));
  const onResource = isUrl ? byUrlPrefix || held.resource === wanted.resource : fits("resource");
  return fits("verb") && fits("group") && fits("name") && onResource;
}

/** `get and list on pods and secrets; delete on jobs.batch`. Nothing is left out, since any of it may be the point. */
function describe(permissions: readonly Permission[]): string {
  const verbsByTarget = new Map<string, Set<string>>();
  for (const { verb, group, resource, name } of permissions) {
    const target = `${resource}${group && `.${group}`}${name === "*" ? "" : ` named ${name}`}`;
    verbsByTarget.set(target, (verbsByTarget.get(target) ?? new Set<string>()).add(verb));
  }
  const targetsByVerbs = new Map<string, string[]>();
  for (const [target, verbs] of verbsByTarget) {
    const key = verbs.has("*") ? "every verb" : listOf([...verbs].sort(), Infinity);
    targetsByVerbs.set(key, [...(targetsByVerbs.get(key) ?? []), target === "*.*" ? "every resource" : target]);
  }
  return [...targetsByVerbs].map(([verbs, targets]) => `${verbs} on ${listOf(targets, Infinity)}`).join("; ");
}

function bindingImpacts(change: Change): Impact[] {
  const paths = [...writtenAround(change, "subjects"), ...writtenAround(change, "roleRef")];
  const impact = (kind: Impact["kind"], verb: string, having: Json, lacking: Json): Impact[] => {
    const others = roleOf(having) === roleOf(lacking) ? subjectsOf(lacking) : [];
    const subjects = subjectsOf(having).filter((subject) => !others.includes(subject));
    const message = `${listOf(subjects, Infinity)} ${verb}${subjects.length === 1 ? "s" : ""} the access of ${roleOf(having)}.`;
    return subjects.length > 0 ? [{ kind, message, paths }] : [];
  };
  const { before, after } = change;
  return [...impact("access-gained", "gain", after, before), ...impact("access-lost", "lose", before, after)];
}

function roleOf(binding: Json): string {
  return ["kind", "name"].map((part) => textAt(binding, "roleRef", part)).join(" ");
}

function subjectsOf(binding: Json): string[] {
  return listAt(binding, "subjects").map((subject) => {
    const [kind = "", name = ""] = [textAt(subject, "kind"), textAt(subject, "name")];
    const namespace = textAt(subject, "namespace") || textAt(binding, "metadata", "namespace");
    return `${kind} ${kind === "ServiceAccount" && namespace ? `${namespace}/` : ""}${name}`;
  });
}
