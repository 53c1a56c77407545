import type { KubeObject } from "../../manifest/identity";
import { objectOf } from "../../manifest/json";
import type { Difference } from "../difference";
import { merge, type MergeInput } from "../merge/merge";
import type { Asking } from "../question";
import { takenAddresses } from "./addresses";
import { warningsOf, type Judgement } from "./judgement";
import { problemsOf } from "./refusal";
import { repeatedEdits, serverEdits, withRideAlongs } from "./server-edits";

type CreateInput = Pick<MergeInput, "desired" | "shape" | "previous">;

export function* judgeCreate(input: CreateInput): Asking<Judgement> {
  const { desired, shape } = input;
  const differences = sectionsOf(input);
  const question = { verb: "create", object: desired } as const;
  const proposal = { verdict: "create", write: question, candidate: desired } as const;

  const answer = yield question;
  if (answer.kind === "refused") return { verdict: "invalid", differences, problems: problemsOf(answer, differences) };
  if (answer.kind === "unavailable") {
    return { ...proposal, differences, problems: [], predicted: null, sideEffects: [], doubt: answer.doubt };
  }
  const problems = yield* takenAddresses(desired);
  if (problems.length > 0) return { verdict: "invalid", differences, problems };

  const predicted = answer.object ?? desired;
  const edits = serverEdits(desired, predicted, shape).filter(({ routine }) => !routine);
  const again = edits.length > 0 ? yield question : null;
  const riders = edits.map(({ path }) => path);
  return {
    ...proposal,
    differences: withRideAlongs(differences, riders, { desired, observed: null, shape }),
    problems: warningsOf(answer.warnings),
    predicted,
    sideEffects: repeatedEdits(edits, desired, again, shape),
    doubt: null,
  };
}

/** Everything but the object's identity is new. Rules have no say in a create. */
function sectionsOf({ desired, shape, previous }: CreateInput): Difference[] {
  const { apiVersion, kind, metadata } = desired;
  const identity = objectOf([
    ["name", metadata.name],
    ["namespace", metadata.namespace],
  ]);
  const observed = { apiVersion, kind, metadata: identity } as KubeObject;
  return merge({ desired, observed, shape, previous }).differences;
}
