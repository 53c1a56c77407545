import type { Input } from "@/lib/api/operations";
import { omit, type JsonObject } from "@/lib/manifest/json";
import { readSettingsText } from "@/lib/manifest/settings-text";
import { printYaml } from "@/lib/manifest/yaml";
import type { Identity, Source } from "@/lib/model/records";
import { NOT_SETTINGS, whyNotChangeSource } from "@/lib/model/source-rights";
import { hasManifests, isFetched, SOURCE_TYPES, type SourceType } from "@/lib/model/source-types";

const EMPTY = {
  ...{ name: "", type: "git" as SourceType, cluster: "", namespace: "", mode: "apply", prune: "" },
  ...{ url: "", ref: "", path: "", credential: "", webhook: "", renderer: "", exclude: "" },
  ...{ chart: "", version: "" },
  ...{ forge: "", forgeCredential: "", apiUrl: "" },
  ...{ namespaces: "", kinds: "", accountNamespace: "", accountName: "" },
  ...{ releaseName: "", valuesFiles: "", values: "" },
  ...{ requesters: "", failurePolicy: "" },
};

/** A source's settings as the form holds them: all as text, which is empty where nothing is said. */
export type Draft = typeof EMPTY;

type Settings = Input<"PUT /sources/{name}">["body"];
type ListKey = "exclude" | "valuesFiles" | "namespaces" | "kinds" | "requesters";

function listsOf(source: Source | undefined): Record<ListKey, string[] | undefined> {
  const fetched = source && isFetched(source) ? source : undefined;
  const gate = source?.type === "gate" ? source : undefined;
  const { namespaces, kinds } = gate ?? source?.confine ?? {};
  return {
    namespaces,
    kinds,
    requesters: gate?.requesters,
    exclude: fetched && "exclude" in fetched ? fetched.exclude : undefined,
    valuesFiles: fetched?.helm?.valuesFiles,
  };
}

export function draftOf(source: Source | undefined): Draft {
  if (!source) return EMPTY;
  const texts = Object.entries(source).filter(([key, value]) => key in EMPTY && typeof value === "string");
  const { releaseName = "", values } = (isFetched(source) && source.helm) || {};
  const { forge = "", credential = "", apiUrl = "" } = (source.type === "git" && source.pullRequests) || {};
  return {
    ...EMPTY,
    ...{ forge, forgeCredential: credential, apiUrl },
    ...Object.fromEntries(texts),
    prune: source.prune ? "yes" : "",
    ...Object.fromEntries(Object.entries(listsOf(source)).map(([key, items = []]) => [key, items.join(", ")])),
    accountNamespace: source.serviceAccount?.namespace ?? "",
    accountName: source.serviceAccount?.name ?? "",
    releaseName,
    values: values ? printYaml(values as JsonObject) : "",
  };
}

/** It has a path, and a choice of renderers. */
export const isFolder = (draft: Draft): boolean => isFetched(draft) && draft.type !== "chart";

export const mayBeChart = (draft: Draft): boolean =>
  draft.type === "chart" || (isFolder(draft) && ["", "helm", "argocd"].includes(draft.renderer));

export const mayBePlain = (draft: Draft): boolean =>
  isFolder(draft) && ["", "plain", "flux", "argocd"].includes(draft.renderer);

/** A type with manifests has other modes than one without, so the mode starts afresh between them. */
export function withType(draft: Draft, type: SourceType): Draft {
  const keepsMode = hasManifests({ type }) === hasManifests(draft);
  return { ...draft, type, mode: keepsMode ? draft.mode : SOURCE_TYPES[type].firstMode };
}

/** What the form does not show, such as rules, stays as `source` has it. The server checks the result. */
export function settingsOf(draft: Draft, source: Source | undefined): Settings {
  const said = (...keys: (keyof Draft)[]): object =>
    Object.fromEntries(keys.map((key) => [key, draft[key].trim()] as const).filter(([, text]) => text !== ""));
  function listed(key: ListKey): object {
    // A list that was not touched is not split again, since a file's name may hold a comma.
    const before = listsOf(source)[key];
    if (before?.join(", ") === draft[key]) return { [key]: before };
    const items = draft[key].split(",").map((item) => item.trim());
    return unlessEmpty(key, items.filter(Boolean));
  }
  if (draft.type === "gate") {
    const lists = { ...listed("namespaces"), ...listed("kinds"), ...listed("requesters") };
    return { ...said("type", "cluster", "mode", "failurePolicy"), ...lists, rules: source?.rules } as Settings;
  }
  const account = { namespace: draft.accountNamespace.trim(), name: draft.accountName.trim() };
  const replaced = [...NOT_SETTINGS, ...Object.keys(EMPTY), "helm", "confine", "serviceAccount", "pullRequests"];
  const pullRequests = { ...said("forge", "apiUrl"), credential: draft.forgeCredential.trim() };
  return {
    ...omit((source ?? {}) as JsonObject, [...replaced, ...(isFetched(draft) ? [] : ["intervalSeconds"])]),
    ...said("type", "cluster", "namespace", "mode"),
    prune: draft.prune !== "",
    ...unlessEmpty("confine", { ...listed("namespaces"), ...listed("kinds") }),
    ...((account.namespace || account.name) && { serviceAccount: account }),
    ...(isFolder(draft) && said("path", "renderer")),
    ...(draft.type === "chart" && said("url", "chart", "version", "credential")),
    ...(draft.type === "git" && said("url", "ref", "credential", "webhook")),
    ...(draft.type === "git" && draft.forge !== "" && { pullRequests }),
    ...(mayBePlain(draft) && listed("exclude")),
    ...(mayBeChart(draft) &&
      unlessEmpty("helm", { ...said("releaseName"), ...listed("valuesFiles"), ...valuesIn(draft.values) })),
  } as Settings;
}

/** Values may be half typed, so they are compared as text. */
export function whyNotSave(caller: Pick<Identity, "grants">, draft: Draft, source: Source | undefined): string | null {
  const { values } = draftOf(source);
  const settings = settingsOf({ ...draft, values }, source);
  const changesValues = mayBeChart(draft) && draft.values !== values;
  return whyNotChangeSource(caller, source, { ...settings, ...(changesValues && { helm: draft.values }) });
}

function unlessEmpty(key: string, value: object): object {
  return Object.keys(value).length > 0 ? { [key]: value } : {};
}

function valuesIn(text: string): { values?: unknown } {
  const read = readSettingsText(text);
  if (read.kind === "unreadable") throw new Error(`Values, line ${read.error.line ?? 1}: ${read.error.message}`);
  return read.value === null ? {} : { values: read.value };
}
