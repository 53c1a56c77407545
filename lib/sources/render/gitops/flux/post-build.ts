import { describeRef, refOf, type KubeObject } from "../../../../manifest/identity";
import { entriesAt, get, listAt, textAt } from "../../../../manifest/json";
import { keyText } from "../../../../manifest/json-text";
import type { Manifest } from "../../../../manifest/parse";
import { isInName, noting } from "../../../../manifest/provenance";
import { holdsCiphertext } from "../../../../manifest/stand-ins";
import { FetchError } from "../../../../model/error";
import { placesThatDiffer } from "../../helm/draws";
import type { Scope } from "../scope";
import { textsAt } from "../values";
import { isExempt, substituted } from "./substitute";

type Holder = { isSecret: boolean; isBorrowed?: boolean };
type Variable = ({ kind: "known"; value: string } & Holder) | { kind: "unknown"; reason: string };

interface Defined {
  variables: Map<string, Variable>;
  /** Stands for every other variable, if any might be in something that cannot be read. */
  others?: Variable;
}

const CONTROLLER = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  namespace: "flux-system",
  name: "kustomize-controller",
};

/** Fills in a Kustomization's variables. An object that needs one which cannot be known is marked, and no other. */
export async function postBuilt(parent: KubeObject, manifests: Manifest[], scope: Scope): Promise<Manifest[]> {
  const { variables, others } = await variablesOf(parent, scope);
  const isAlways = textAt(parent, "spec", "postBuild", "substituteStrategy") === "Always";
  if (variables.size === 0 && !others && !isAlways) return manifests;

  let isStrict: Promise<boolean> | undefined;
  const filled: Manifest[] = [];
  for (const { object, origin } of manifests) {
    const [reasons, unset, borrowed] = [new Set<string>(), new Set<string>(), new Set<string>()];
    let result = object;
    function valueOf(name: string, hasDefault: boolean): string | null {
      const variable = variables.get(name) ?? others;
      if (!variable && !hasDefault) unset.add(name);
      if (variable?.kind === "known" && variable.isBorrowed) borrowed.add(name);
      if (variable?.kind !== "unknown")
        return variable?.isSecret ? scope.secret(variable.value) : (variable?.value ?? "");
      if (reasons.size < 3) reasons.add(`The variable ${name} is not known. ${variable.reason}`);
      return null;
    }
    try {
      if (!isExempt(object)) result = substituted(object, valueOf);
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      reasons.add(error.message);
    }
    if (unset.size > 0 && (await (isStrict ??= refusesUnset(scope)))) {
      reasons.add(`Flux refuses a variable that is not set: ${[...unset].join(", ")}.`);
      result = object;
    }
    const [unknown] = reasons;
    if (unknown !== undefined) scope.problems.push(new FetchError(`${describeRef(refOf(object))}: ${unknown}`));
    if (borrowed.size > 0) {
      const isRenamed = placesThatDiffer(result, object).some(isInName);
      result = noting(result, { borrows: true, ...(isRenamed && { borrowsName: true }) });
    }
    filled.push({ object: noting(result, { unknown }), origin });
  }
  return filled;
}

async function variablesOf(parent: KubeObject, scope: Scope): Promise<Defined> {
  const defined: Defined = { variables: new Map() };
  const { namespace } = refOf(parent);
  function define(name: string, value: string | null, { isSecret, isBorrowed }: Holder): void {
    if (!/^[_a-z]\w*$/i.test(name)) throw new FetchError(`Flux refuses ${name} as the name of a variable.`);
    const reason = "SOPS encrypted it, and Driftgate does not decrypt.";
    defined.variables.set(
      name,
      value === null
        ? { kind: "unknown", reason }
        : { kind: "known", value: value.replaceAll("\n", ""), isSecret, isBorrowed },
    );
  }

  for (const reference of listAt(parent, "spec", "postBuild", "substituteFrom")) {
    const [kind = "", name = ""] = ["kind", "name"].map((key) => textAt(reference, key));
    const read = await scope.data(kind, namespace, name);
    if (read.kind === "found") for (const [key, value] of read.data) define(key, value, read);
    else if (read.kind === "unreadable" || get(reference, "optional") !== true) {
      const missing = `${describeRef({ apiVersion: "v1", kind, namespace, name })} is neither in the folder nor in the cluster.`;
      const reason = read.kind === "missing" ? missing : read.reason;
      // Flux would deploy nothing at all.
      if (read.kind === "missing") scope.problems.push(new FetchError(reason));
      // It may set any of them anew.
      defined.variables.clear();
      defined.others = { kind: "unknown", reason };
    }
  }
  for (const [name, value] of entriesAt(parent, "spec", "postBuild", "substitute"))
    define(name, holdsCiphertext(keyText(value)) ? null : keyText(value), { isSecret: false });
  return defined;
}

/** From version 1.9, kustomize-controller does, unless it is told otherwise. Before that, such a variable is empty. */
async function refusesUnset(scope: Scope): Promise<boolean> {
  const own = scope.find(CONTROLLER);
  const sight = own ? undefined : await scope.live(CONTROLLER);
  const [container] = listAt(sight?.kind === "found" ? sight.body : own, "spec", "template", "spec", "containers");
  const gate = /StrictPostBuildSubstitutions=(\w+)/.exec(textsAt(container, "args").join())?.[1];
  const [, major, minor] = /:v?(\d+)\.(\d+)\.\d+/.exec(textAt(container, "image") ?? "") ?? [];
  return gate === undefined ? Number(major) > 1 || (major === "1" && Number(minor) >= 9) : gate === "true";
}
