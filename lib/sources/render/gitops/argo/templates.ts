import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { get, isObject, objectOf, textAt, type Json, type JsonObject } from "../../../../manifest/json";
import { keyText } from "../../../../manifest/json-text";
import { FetchError } from "../../../../model/error";
import { Inputs } from "../../inputs";
import type { Scope } from "../scope";
import { overlay } from "../tree";
import { textsAt } from "../values";
import { asArgoSeesIt } from "./capabilities";
import { flattened } from "./generators";

/** A template, and the parameters to fill into each of its texts. */
export interface Job {
  template: Json;
  parameters: JsonObject;
}

const ACTION = /\{\{(.*?)\}\}/gs;
const FIELD = /^\s*((?:\.[A-Za-z_]\w*)+)\s*$/;

/** Helm has Go's templates and Sprig's functions, as Argo CD does. `normalize` is Argo CD's own. */
const CHART = `{{- define "normalize" }}{{ regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: filled}
data:
{{- range $index, $job := .Values.jobs }}
  "{{ $index }}": {{ tpl $job.text $job.parameters | toJson }}
{{- end }}
`;

/** Fills in an ApplicationSet's templates, by Go's rules if its `spec` says so. */
export async function filledIn(jobs: Job[], spec: JsonObject, scope: Scope): Promise<Json[]> {
  if (spec.goTemplate !== true) {
    return jobs.map(({ template, parameters }) => {
      const flat = flattened(parameters);
      return mapTexts(template, (text) => text.replace(ACTION, (all, key: string) => textAt(flat, key.trim()) ?? all));
    });
  }
  const isStrict = textsAt(spec, "goTemplateOptions").includes("missingkey=error");
  const hard: { text: string; parameters: JsonObject }[] = [];
  const fill = (rest: (text: string, parameters: JsonObject) => string): Json[] =>
    jobs.map(({ template, parameters }) =>
      mapTexts(template, (text) => withFields(text, parameters, isStrict) ?? rest(text, parameters)),
    );
  const first = fill((text, parameters) => (hard.push({ text: forHelm(text), parameters }), text));
  if (hard.length === 0) return first;

  const inputs = new Inputs(await mkdtemp(join(scope.run.scratch, "template-")));
  overlay(inputs, "Chart.yaml", { apiVersion: "v2", name: "template", version: "1.0.0" });
  overlay(inputs, "templates/template.yaml", Buffer.from(CHART));
  const { cluster } = scope.run.options;
  const [filled] = await scope.helm(inputs, ".", (path) => path, {
    helm: { values: { jobs: hard } },
    cluster: cluster && asArgoSeesIt(cluster, {}),
  });
  let next = 0;
  return fill(() => textAt(filled?.object, "data", String(next++)) ?? "");
}

/** Undefined unless every action only names a plain value. Helm would print nothing for one that is missing. */
function withFields(text: string, parameters: JsonObject, isStrict: boolean): string | undefined {
  const actions = [...text.matchAll(ACTION)].map(([, action = ""]) => FIELD.exec(action)?.[1]);
  if (actions.includes(undefined)) return undefined;
  const values = actions.map((field = "") => get(parameters, ...field.slice(1).split(".")));
  const missing = actions[values.indexOf(undefined)];
  if (isStrict && missing) throw new FetchError(`Its template uses ${missing}, which the generator does not give.`);
  if (values.some((value) => typeof value === "object")) return undefined;
  return text.replace(ACTION, () => keyText(values.shift() ?? "<no value>"));
}

function forHelm(text: string): string {
  return text.replace(ACTION, (action) =>
    action.replace(/"(?:\\.|[^"\\])*"|`[^`]*`|(?<![\w.$])normalize\b/g, (token) =>
      token === "normalize" ? 'include "normalize"' : token,
    ),
  );
}

function mapTexts(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isObject(value)) return value;
  return objectOf(Object.entries(value).map(([key, child]) => [change(key), mapTexts(child, change)]));
}
