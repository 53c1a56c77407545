import { refOf, type KubeObject } from "../../../../manifest/identity";
import {
  get,
  isEmpty,
  isObject,
  listAt,
  objectOf,
  textAt,
  type Json,
  type JsonObject,
} from "../../../../manifest/json";
import { printJson } from "../../../../manifest/json-text";
import { parseManifests, type Manifest } from "../../../../manifest/parse";
import { FetchError } from "../../../../model/error";
import { isChartFault } from "../../helm/study";
import type { Scope } from "../scope";
import { merged, mergePatched, objectAt, valuesIn } from "../values";
import { isSelected, parametersOf } from "./generators";
import { filledIn } from "./templates";

const MOST_APPLICATIONS = 1000;
const FINALIZER = "resources-finalizer.argocd.argoproj.io";

/** The Applications that the set would make. A generator that cannot be followed leaves the others alone. */
export async function applicationSet(parent: KubeObject, scope: Scope): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  for (const generator of listAt(parent, "spec", "generators")) {
    try {
      manifests.push(...(await generatedBy(generator, parent, scope)));
    } catch (error) {
      if (!isChartFault(error)) throw error;
      scope.problems.push(error);
    }
    if (manifests.length > MOST_APPLICATIONS) throw tooMany();
  }
  return manifests;
}

async function generatedBy(generator: Json, parent: KubeObject, scope: Scope): Promise<Manifest[]> {
  const spec = objectAt(parent, "spec");
  const own = get(generator, "list") ?? get(generator, "git");
  const given = await parametersOf(generator, spec.goTemplate === true, scope);
  if (given.length > MOST_APPLICATIONS) throw tooMany();
  const values = await filledIn(
    given.map((parameters) => ({ template: objectAt(own, "values"), parameters })),
    spec,
    scope,
  );
  const sets = given
    .map((parameters, index) => (isEmpty(values[index]) ? parameters : { ...parameters, values: values[index] ?? {} }))
    .filter((parameters) => isSelected(get(generator, "selector"), parameters));

  const template = [
    merged(objectAt(spec, "template"), stated(objectAt(own, "template"))),
    textAt(spec, "templatePatch") ?? "",
  ];
  const filled = await filledIn(
    sets.map((parameters) => ({ template, parameters })),
    spec,
    scope,
  );
  return filled.flatMap((pair) => {
    const [base, patch] = listAt(pair);
    const application = mergePatched(objectAt(base), valuesIn(textAt(patch) ?? "", "`templatePatch`"));
    const isKept = get(spec, "syncPolicy", "preserveResourcesOnDeletion") === true;
    const metadata = objectOf([
      ["finalizers", isKept ? undefined : [FINALIZER]],
      ...Object.entries(stated(objectAt(application, "metadata"), 1)),
      ["namespace", refOf(parent).namespace ?? undefined],
    ]);
    const object = {
      apiVersion: parent.apiVersion,
      kind: "Application",
      metadata,
      spec: objectAt(application, "spec"),
    };
    if (textAt(metadata, "name")?.includes("{{"))
      throw new FetchError(`The name ${textAt(metadata, "name")} has a parameter that the generator does not give.`);
    return parseManifests(printJson(object));
  });
}

/** Without what is empty, down to `depth`. A generator's template has to list fields that it does not mean to set. */
function stated(object: JsonObject, depth: number = Infinity): JsonObject {
  const filled = Object.entries(object).filter(([, value]) => !isEmpty(value));
  return objectOf(filled.map(([key, value]) => [key, isObject(value) && depth > 1 ? stated(value, depth - 1) : value]));
}

function tooMany(): FetchError {
  return new FetchError("It makes more Applications than the limit of 1,000.");
}
