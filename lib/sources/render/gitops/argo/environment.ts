import type { KubeObject } from "../../../../manifest/identity";
import { textAt, type JsonObject } from "../../../../manifest/json";
import { FetchError } from "../../../../model/error";
import type { Tree } from "../tree";

/** Fills in Argo CD's build environment, such as `$ARGOCD_APP_NAME`. */
export type Expand = (text: string) => string;

/** Any other variable is empty, and `$$` is `$`. `known` gives undefined for one whose value Driftgate lacks. */
export function expanding(known: (name: string) => string | undefined): Expand {
  return (text) =>
    text.replace(/\$(?:\{([^}]*)\}|([*#$@!?\d-]|\w+))/g, (_, braced: string | undefined, bare: string) => {
      const name = braced ?? bare;
      if (!/^(ARGOCD_APP_|KUBE_(API_VERSIONS|VERSION)$)/.test(name)) return name === "$" ? name : "";
      const value = known(name.replace("ARGOCD_APP_", ""));
      if (value === undefined) throw new FetchError(`It uses $${name}, whose value is not known here.`);
      return value;
    });
}

export function environmentOf(application: KubeObject, source: JsonObject, { revision }: Tree): Expand {
  const variables = new Map<string, () => string | undefined>([
    ["NAME", () => application.metadata.name],
    ["NAMESPACE", () => textAt(application, "spec", "destination", "namespace") ?? ""],
    ["PROJECT_NAME", () => textAt(application, "spec", "project") ?? ""],
    ["REVISION", () => revision?.()],
    ["REVISION_SHORT", () => revision?.()?.slice(0, 7)],
    ["REVISION_SHORT_8", () => revision?.()?.slice(0, 8)],
    ["SOURCE_PATH", () => textAt(source, "path") ?? ""],
    ["SOURCE_REPO_URL", () => textAt(source, "repoURL") ?? ""],
    ["SOURCE_TARGET_REVISION", () => textAt(source, "targetRevision") ?? ""],
  ]);
  return expanding((name) => variables.get(name)?.());
}
