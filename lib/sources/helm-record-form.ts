import { join, relative } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { tierOf } from "../kinds/write-order";
import { refOf, type KubeObject } from "../manifest/identity";
import { omit, textAt, type JsonObject } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import type { Manifest } from "../manifest/parse";
import { PROVENANCE } from "../manifest/provenance";
import { printYaml } from "../manifest/yaml";
import type { ReleaseContents } from "../store/releases";
import type { RecordKind } from "./helm-records";
import { isInCrdsFolder } from "./render/helm/template";

/** On a record that Driftgate wrote, the id of its revision. Helm would copy a label to the records that follow. */
export const WRITTEN_FOR = "driftgate.io/revision";
/** Beside it, how many records are to remain, which the records no longer tell once this one is among them. */
export const HISTORY_LIMIT = "driftgate.io/history-max";

type Chart = Pick<ReleaseContents, "folder" | "chart">;

/** An object, and the file of its source that it came from. */
export interface Templated {
  object: KubeObject;
  file: string;
}

const HOOK = "helm.sh/hook";

/** Helm keeps hooks apart from its manifest, and what is in `crds/` not at all. */
export function isInRecordedManifest({ object, file }: Templated): boolean {
  return annotationOf(object, HOOK).length === 0 && !isInCrdsFolder(file);
}

/** A record's `manifest`. A rollback creates objects in this order. */
export function recordedManifest(
  objects: readonly Templated[],
  leftBehind: readonly KubeObject[],
  chart: Chart,
): string {
  const own = objects
    .slice()
    .sort(
      (a, b) => tierOf(refOf(a.object)) - tierOf(refOf(b.object)) || Number(a.file > b.file) - Number(a.file < b.file),
    )
    .map(({ object, file }) => `---\n# Source: ${pathOf(file, chart)}\n${textOf(object)}`);
  return [...own, ...leftBehind.map((object) => `---\n# No longer in the chart\n${textOf(object)}`)].join("");
}

/** A record's `hooks`, which `helm test`, `rollback` and `uninstall` run. */
export function recordedHooks(manifests: readonly Manifest[], chart: Chart): JsonObject[] {
  return manifests
    .filter(({ object }) => annotationOf(object, HOOK).length > 0)
    .map(({ object, origin }) => ({
      name: isNamedLater(object) ? "" : object.metadata.name,
      kind: object.kind,
      path: pathOf(origin.file ?? "", chart),
      manifest: textOf(isNamedLater(object) ? { ...object, metadata: omit(object.metadata, ["name"]) } : object),
      events: annotationOf(object, HOOK).map((event) => (event === "test-success" ? "test" : event)),
      weight: Number(annotationOf(object, `${HOOK}-weight`).find((text) => /^[+-]?\d{1,15}$/.test(text)) ?? 0),
      delete_policies: annotationOf(object, `${HOOK}-delete-policy`),
      output_log_policies: annotationOf(object, `${HOOK}-output-log-policy`),
    }));
}

/** A record's `data.release`. */
export async function packRelease(kind: RecordKind, release: JsonObject): Promise<string> {
  const packed = (await promisify(gzip)(printJson(release), { level: 9 })).toString("base64");
  return kind === "Secret" ? Buffer.from(packed).toString("base64") : packed;
}

function annotationOf(object: KubeObject, key: string): string[] {
  const parts = textAt(object.metadata, "annotations", key)?.split(",") ?? [];
  return parts.map((part) => part.trim().toLowerCase());
}

function pathOf(file: string, { folder, chart }: Chart): string {
  return join(textAt(chart, "metadata", "name") ?? "", relative(folder, file)).replace(/\p{Cc}/gu, "");
}

/** The parser gives a hook its `generateName` for a name. */
function isNamedLater({ metadata }: KubeObject): boolean {
  return metadata.name === metadata.generateName;
}

function textOf(object: JsonObject): string {
  return printYaml(omit(object, [PROVENANCE]));
}
