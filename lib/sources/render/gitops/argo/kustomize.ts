import { entriesAt, get, listAt, objectOf, textAt, type Json, type JsonObject } from "../../../../manifest/json";
import { keyText } from "../../../../manifest/json-text";
import type { Inputs } from "../../inputs";
import { editKustomization, existing, withItems } from "../kustomize-edits";
import { objectAt, textsAt } from "../values";
import type { Expand } from "./environment";

/** Argo CD runs `kustomize edit` on the folder's own kustomization, so its settings replace those that are there. */
export async function layKustomize(
  inputs: Inputs,
  folder: string,
  settings: JsonObject,
  expand: Expand,
): Promise<void> {
  const named = textsAt(settings, "components");
  const components = settings.ignoreMissingComponents === true ? await existing(inputs, folder, named) : named;
  const marks = (key: string, fill: Expand): JsonObject =>
    objectOf(entriesAt(settings, key).map(([name, value]) => [name, fill(keyText(value))]));
  const labels = marks("commonLabels", expand);
  const annotations = marks("commonAnnotations", settings.commonAnnotationsEnvsubst === true ? expand : (text) => text);
  const sparesSelectors = settings.labelWithoutSelector === true && Object.keys(labels).length > 0;
  const replicas = listAt(settings, "replicas").map((each) => ({
    ...objectAt(each),
    count: Number(get(each, "count")),
  }));

  await editKustomization(inputs, folder, (content) => ({
    namespace: textAt(settings, "namespace"),
    namePrefix: textAt(settings, "namePrefix"),
    nameSuffix: textAt(settings, "nameSuffix"),
    images: withItems(
      listAt(content, "images"),
      textsAt(settings, "images").map((image) => imageOf(expand(image), listAt(content, "images"))),
    ),
    replicas: withItems(listAt(content, "replicas"), replicas),
    patches: [...listAt(content, "patches"), ...listAt(settings, "patches")],
    components: [...new Set([...listAt(content, "components"), ...components])],
    commonAnnotations: { ...objectAt(content, "commonAnnotations"), ...annotations },
    ...(sparesSelectors
      ? {
          labels: [
            ...listAt(content, "labels"),
            { pairs: labels, includeTemplates: settings.labelIncludeTemplates === true },
          ],
        }
      : { commonLabels: { ...objectAt(content, "commonLabels"), ...labels } }),
  }));
}

/** `name=other:tag@digest`, of which any part but the name may be left out. `*` keeps what the kustomization has. */
function imageOf(text: string, images: Json[]): JsonObject {
  const [, old, image = "", newTag, digest] = /^(?:([^=]*)=)?(.*?)(?::([^:/@]*))?(?:@(.*))?$/s.exec(text) ?? [];
  const name = old ?? image;
  const before = images.find((each) => textAt(each, "name") === name);
  const parts = Object.entries({ name, newName: old === undefined ? undefined : image, newTag, digest });
  return objectOf(parts.map(([key, value]) => [key, value === "*" ? get(before, key) : value]));
}
