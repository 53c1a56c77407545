import { entriesAt, isObject, objectOf, own, textAt, type Json, type JsonObject } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import type { ReleaseContents } from "../../../store/releases";
import { recordedHooks } from "../../helm-record-form";
import { documentsOf } from "../inputs";
import { Lookups } from "./lookups";
import { noneIfChartFault, type Subject } from "./study";

interface Chart {
  /** By their paths within the chart. */
  files: ReadonlyMap<string, Buffer>;
  /** The user's values, by file. Later ones win. */
  values: readonly (readonly [string, Buffer | string])[];
  folder: string;
}

const NOTES = "driftgate-notes";
/** `helm template` prints no notes, so this makes an object of them. */
const NOTES_TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata: {name: ${NOTES}}
data: {text: {{ include (print .Template.BasePath "/NOTES.txt") . | b64enc | quote }}}`;

/**
 * What Helm's record of a rendering holds besides its objects. The chart's other files and its subcharts are left out:
 * Helm renders nothing from a record, and a Secret holds only 1 MiB.
 */
export async function contentsOf(
  subject: Subject,
  { files, values, folder }: Chart,
  { manifests, revision }: { manifests: readonly Manifest[]; revision: number | null },
): Promise<ReleaseContents> {
  const metadata = mapIn("Chart.yaml", await subject.templating.metadata());
  const templates = [...files]
    .filter(([name]) => name.startsWith("templates/"))
    .map(([name, bytes]) => ({ name, data: bytes.toString("base64") }));
  const chart = {
    metadata,
    templates,
    values: mapIn("values.yaml", files.get("values.yaml") ?? ""),
    schema: files.get("values.schema.json")?.toString("base64") ?? null,
  };
  return {
    chart,
    config: values.map(([file, bytes]) => mapIn(file, bytes)).reduce(overlaid, {}),
    hooks: recordedHooks(manifests, { folder, chart }),
    notes: files.has("templates/NOTES.txt") ? await notesOf(subject, revision) : "",
    folder,
  };
}

async function notesOf({ templating, view }: Subject, revision: number | null): Promise<string> {
  const files = new Map([[`templates/${NOTES}.yaml`, NOTES_TEMPLATE]]);
  const rendered = await templating
    .render({ revision, files, lookUp: new Lookups(view).lookUp })
    .catch(noneIfChartFault);
  const notes = rendered.find(({ object }) => object.metadata.name === NOTES)?.object;
  return Buffer.from(textAt(notes, "data", "text") ?? "", "base64").toString();
}

/** Helm reads each document of a file of values, and later ones win. */
function mapIn(file: string, bytes: Buffer | string): JsonObject {
  return documentsOf(Buffer.from(bytes), file).filter(isObject).reduce(overlaid, {});
}

/** As Helm merges values: maps by key, and anything else whole. */
function overlaid(under: JsonObject, over: JsonObject): JsonObject {
  const merged = entriesAt(over).map(([key, value]): [string, Json] => {
    const below = own(under, key);
    return [key, isObject(below) && isObject(value) ? overlaid(below, value) : value];
  });
  return objectOf([...entriesAt(under), ...merged]);
}
