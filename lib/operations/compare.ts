import { check } from "../api/input";
import type { COMPARE } from "../api/contracts/compare";
import { giveWay } from "../async/give-way";
import { releaseOf } from "../kinds/managers";
import { groupBy } from "../manifest/group-by";
import { listAt, textAt } from "../manifest/json";
import { describeRef, refOf, type KubeObject } from "../manifest/identity";
import { ManifestError, readDocuments, readManifests } from "../manifest/parse";
import { scrub } from "../manifest/secret";
import { ApiError, isApiError } from "../model/error";
import { MAX_COMPARED_OBJECTS, rulesSchema, type CompareRequest, type CompareResult } from "../model/records";
import { compareObjects } from "../plan";
import type { Plan } from "../plan/types";
import { expiryOf, type Rule } from "../rules/rule";
import { intendedObjects, RECORD_KINDS } from "../sources/helm-records";
import { explainLoop } from "./explain-loop";
import type { Handlers } from "./handler";

/** A record is compressed, so a few can be much work. */
const MAX_RELEASES = 5;

export const compareHandlers: Handlers<typeof COMPARE> = {
  compare: { run: ({ body }) => compareTexts(body) },
};

/** Plans pasted objects. It fails only with an `ApiError`, because any other failure would be logged. */
export async function compareTexts(request: CompareRequest): Promise<CompareResult> {
  const desired = await reading("desired", () => objectsIn(request.desired, "desired"));
  const observed = await reading("observed", () => objectsIn(request.observed, "observed"));
  const crds = await reading("crd", () => objectsIn(request.crd ?? "", "crd"));
  const rules = (await reading("rules", () => rulesIn(request.rules))).filter((rule) => expiryOf(rule) > Date.now());

  const recorded = await recordedIn(observed);
  const { operator } = request;
  const self = operator === undefined ? undefined : [operator];
  const adopt = [...(request.adopt ?? []), ...(self ?? [])];

  const items: Plan[] = [];
  try {
    for (const plan of compareObjects({ desired, observed, crds, recorded, rules, adopt, self })) {
      items.push(plan);
      await giveWay();
    }
  } catch (error) {
    const culprit = desired[items.length];
    const cause = scrub(String(error), [...desired, ...observed]);
    throw new ApiError("internal", `${culprit ? describeRef(refOf(culprit)) : "This"} could not be compared: ${cause}`);
  }
  const loops = operator === undefined ? undefined : items.map((plan) => explainLoop(plan, operator));
  return { items, managers: managersOf(observed), loops };
}

function managersOf(objects: readonly KubeObject[]): string[] {
  const entries = objects.flatMap(({ metadata }) => listAt(metadata, "managedFields"));
  return [...new Set(entries.flatMap((entry) => textAt(entry, "manager") ?? []))].sort();
}

/** The manifests in those of Helm's records that were pasted beside an object of their release. */
async function recordedIn(observed: readonly KubeObject[]): Promise<KubeObject[]> {
  const wanted = new Set(observed.map((object) => releaseOf(object)?.name));
  const labelOf = (object: KubeObject, key: string): string => textAt(object.metadata, "labels", key) ?? "";
  const records = observed.filter(
    (object) => labelOf(object, "owner") === "helm" && wanted.has(labelOf(object, "name")),
  );
  const releases = groupBy(records, (record) => [record.kind, refOf(record).namespace, labelOf(record, "name")].join());
  const manifests: KubeObject[][] = [];
  for (const own of [...releases.values()].slice(0, MAX_RELEASES)) {
    const kind = RECORD_KINDS.find((each) => each === own[0].kind);
    if (kind) manifests.push(await intendedObjects(kind, own));
  }
  return manifests.flat();
}

/** Says which input a failure is about. */
async function reading<Value>(input: keyof CompareRequest, read: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await read();
  } catch (error) {
    if (isApiError(error)) throw ApiError.from({ ...error.problem, input });
    if (!(error instanceof ManifestError))
      throw new ApiError("invalid-manifest", `${input}: It cannot be read.`, { input });
    const { document, line } = error.origin ?? {};
    throw new ApiError("invalid-manifest", error.message, { input, document, line });
  }
}

async function objectsIn(text: string, input: string): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for (const { object } of readManifests(text, input)) {
    if (objects.push(object) > MAX_COMPARED_OBJECTS)
      throw new ApiError(
        "too-large",
        `${input}: A comparison takes up to ${MAX_COMPARED_OBJECTS} objects in each input.`,
      );
    await giveWay();
  }
  return objects;
}

function rulesIn(rules: CompareRequest["rules"] = []): Rule[] {
  if (typeof rules !== "string") return rules;
  return check(
    rulesSchema,
    [...readDocuments(rules, "rules")].flatMap(({ value }) => value),
    "rules",
  );
}
