import { check } from "../api/input";
import type { COMPARE } from "../api/operations";
import { giveWay } from "../async/give-way";
import { describeRef, refOf, type KubeObject } from "../manifest/identity";
import { ManifestError, readDocuments, readManifests } from "../manifest/parse";
import { scrub } from "../manifest/secret";
import { ApiError, isApiError } from "../model/error";
import { MAX_COMPARED_OBJECTS, rulesSchema, type CompareRequest, type CompareResult } from "../model/records";
import { compareObjects } from "../plan";
import type { Plan } from "../plan/types";
import { expiryOf, type Rule } from "../rules/rule";
import type { Handlers } from "./handler";

export const compareHandlers: Handlers<typeof COMPARE> = {
  compare: { run: ({ body }) => compareTexts(body) },
};

/** Plans pasted objects. It fails only with an `ApiError`, because any other failure would be logged. */
export async function compareTexts(request: CompareRequest): Promise<CompareResult> {
  const desired = await reading("desired", () => objectsIn(request.desired, "desired"));
  const observed = await reading("observed", () => objectsIn(request.observed, "observed"));
  const crds = await reading("crd", () => objectsIn(request.crd ?? "", "crd"));
  const rules = (await reading("rules", () => rulesIn(request.rules))).filter((rule) => expiryOf(rule) > Date.now());

  const items: Plan[] = [];
  try {
    for (const plan of compareObjects({ desired, observed, crds, rules, adopt: request.adopt })) {
      items.push(plan);
      await giveWay();
    }
  } catch (error) {
    const culprit = desired[items.length];
    const cause = scrub(String(error), [...desired, ...observed]);
    throw new ApiError("internal", `${culprit ? describeRef(refOf(culprit)) : "This"} could not be compared: ${cause}`);
  }
  return { items };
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
