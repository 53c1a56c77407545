import { hash } from "node:crypto";
import { describeRef, refOf, type KubeObject } from "../../../../manifest/identity";
import { get, listAt, textAt, type Json, type JsonObject } from "../../../../manifest/json";
import type { Manifest } from "../../../../manifest/parse";
import { FetchError } from "../../../../model/error";
import { withoutRepeatedHooks } from "../../../checks";
import { isInCrdsFolder } from "../../helm/template";
import { inNamespace, type Scope } from "../scope";
import { merged, objectAt, setValueOf, valuesIn, withValueAt } from "../values";
import { chartOf } from "./chart";
import { definitionsOf } from "./definitions";
import { refuseOtherCluster, withCommonMetadata } from "./kustomization";
import { postRendered } from "./post-render";

/** What helm-controller would install, or upgrade the release to. */
export async function helmRelease(parent: KubeObject, scope: Scope): Promise<Manifest[]> {
  refuseOtherCluster(parent);
  const spec = objectAt(parent, "spec");
  const home = refOf(parent).namespace ?? undefined;
  const namespace = textAt(spec, "targetNamespace") || home;
  const { inputs, folder, nameOf } = await chartOf(parent, scope);
  const helm = { releaseName: releaseNameOf(parent), values: await valuesOf(parent, scope) };
  const storageNamespace = textAt(spec, "storageNamespace") || home;
  const rendered = withoutRepeatedHooks(
    await scope.helm(inputs, folder, nameOf, { helm, namespace, storageNamespace }),
    namespace,
  );

  const isDefinition = ({ origin }: Manifest): boolean => isInCrdsFolder(origin.file ?? "");
  const templated = await postRendered(
    rendered.filter((each) => !isDefinition(each)),
    spec,
    scope,
  );
  const definitions = await definitionsOf(parent, withCommonMetadata(rendered.filter(isDefinition), spec), scope);
  return inNamespace([...definitions, ...templated], namespace);
}

export function releaseNameOf(parent: KubeObject): string {
  const target = textAt(parent, "spec", "targetNamespace");
  const name = textAt(parent, "spec", "releaseName") || (target ? `${target}-` : "") + parent.metadata.name;
  return name.length > 53 ? `${name.slice(0, 40)}-${hash("sha256", name).slice(0, 12)}` : name;
}

/** `valuesFrom` in order, and then `values`. */
async function valuesOf(parent: KubeObject, scope: Scope): Promise<JsonObject> {
  let values: JsonObject = {};
  const { namespace } = refOf(parent);
  for (const reference of listAt(parent, "spec", "valuesFrom")) {
    const [kind = "", name = "", path] = ["kind", "name", "targetPath"].map((key) => textAt(reference, key));
    const key = textAt(reference, "valuesKey") || "values.yaml";
    const holder = describeRef({ apiVersion: "v1", kind, namespace, name });
    const read = await scope.data(kind, namespace, name);
    if (read.kind === "unreadable") throw new FetchError(`Its values are not known. ${read.reason}`);
    const text = read.kind === "found" ? read.data.get(key) : undefined;
    if (text === null) throw new FetchError(`SOPS encrypted its values in ${holder}, and Driftgate does not decrypt.`);
    if (read.kind === "missing" || text === undefined) {
      if (get(reference, "optional") === true) continue;
      throw new FetchError(`Neither the folder nor the cluster has ${holder} with the key ${key}.`);
    }
    scope.borrows ||= read.isBorrowed === true;
    const guarded = <Value extends Json>(value: Value): Value => (read.isSecret ? scope.secret(value) : value);
    if (!path) values = merged(values, guarded(valuesIn(text, `${key} in ${holder}`)));
    else {
      const quoted = /^(["']).*\1$/s.test(text);
      const value =
        get(reference, "literal") === true
          ? text
          : setValueOf(quoted ? text.replace(/^["']+|["']+$/g, "") : text, quoted);
      if (value === undefined)
        throw new FetchError(`${key} in ${holder} has a comma, at which \`targetPath\` cuts it.`);
      values = withValueAt(values, path, guarded(value));
    }
  }
  return merged(values, objectAt(parent, "spec", "values"));
}
