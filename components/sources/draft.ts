import yaml from "js-yaml";
import type { Source } from "@/lib/api/contract";
import type { Input } from "@/lib/api/operations";
import { omit, type JsonObject } from "@/lib/manifest/json";
import { printJson } from "@/lib/manifest/json-text";
import { readSettingsText } from "@/lib/manifest/settings-text";

const EMPTY = {
  ...{ name: "", type: "git", cluster: "", namespace: "", mode: "apply", prune: "" },
  ...{ url: "", ref: "", path: "", credential: "", webhook: "", renderer: "" },
  ...{ releaseName: "", valuesFiles: "", values: "" },
};

/** A source's settings as the form holds them: all as text, which is empty where nothing is said. */
export type Draft = typeof EMPTY;

const STATE = ["name", "keptRules", "declaredIn", "revisionId", "checkedAt", "lastError", "counts"];

export function draftOf(source: Source | undefined): Draft {
  if (!source) return EMPTY;
  const texts = Object.entries(source).filter(([key, value]) => key in EMPTY && typeof value === "string");
  const { releaseName = "", valuesFiles = [], values } = (source.type !== "push" && source.helm) || {};
  return {
    ...EMPTY,
    ...Object.fromEntries(texts),
    prune: source.prune ? "yes" : "",
    releaseName,
    valuesFiles: valuesFiles.join(", "),
    values: values ? yaml.dump(yaml.load(printJson(values))) : "",
  };
}

export const mayBeChart = ({ type, renderer }: Draft): boolean => type !== "push" && ["", "helm"].includes(renderer);

/** What the form does not show, such as rules, stays as `source` has it. The server checks the result. */
export function settingsOf(draft: Draft, source: Source | undefined): Input<"PUT /sources/{name}">["body"] {
  const said = (...keys: (keyof Draft)[]): object =>
    Object.fromEntries(keys.map((key) => [key, draft[key].trim()] as const).filter(([, text]) => text !== ""));
  const valuesFiles = draft.valuesFiles
    .split(",")
    .map((file) => file.trim())
    .filter(Boolean);
  const helm = mayBeChart(draft)
    ? { ...said("releaseName"), ...(valuesFiles.length > 0 && { valuesFiles }), ...valuesIn(draft.values) }
    : {};
  const replaced = [...STATE, ...Object.keys(EMPTY), "helm", ...(draft.type === "push" ? ["intervalSeconds"] : [])];
  return {
    ...omit((source ?? {}) as JsonObject, replaced),
    ...said("type", "cluster", "namespace", "mode"),
    prune: draft.prune !== "",
    ...(draft.type !== "push" && said("path", "renderer")),
    ...(draft.type === "git" && said("url", "ref", "credential", "webhook")),
    ...(Object.keys(helm).length > 0 && { helm }),
  } as Input<"PUT /sources/{name}">["body"];
}

function valuesIn(text: string): { values?: unknown } {
  const read = readSettingsText(text);
  if (read.kind === "unreadable") throw new Error(`Values, line ${read.error.line ?? 1}: ${read.error.message}`);
  return read.value === null ? {} : { values: read.value };
}
