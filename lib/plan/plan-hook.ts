import { hookOf } from "../kinds/hooks";
import { groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { textAt } from "../manifest/json";
import { probe } from "./judge/probe";
import { planObject, type PlanInput } from "./plan-object";
import type { Shape } from "./shape";
import type { Answer, Asking, Planned } from "./types";

/** A hook is created anew each time that it runs, so its plan is a create, whatever an earlier run has left. */
export function* planHook(input: PlanInput): Asking<Planned> {
  const asking = planObject({ ...input, observed: null, previous: null, conventions: false });
  let step = asking.next();
  while (!step.done) {
    const question = step.value;
    step = asking.next(question.verb === "create" ? yield* createAnew(question.object, input.shape) : yield question);
  }
  const { plan } = step.value;
  const problems = [...plan.problems, { severity: "warning", message: describeDeletions(input.desired) } as const];
  return { ...step.value, plan: step.value.proposal ? { ...plan, problems } : plan };
}

function* createAnew(object: KubeObject, shape: Shape): Asking<Answer> {
  const answer = yield { verb: "create", object };
  if (answer.kind !== "refused") return answer;
  if (answer.reason === "AlreadyExists") return yield* probe(object, object, shape);
  if (answer.code !== 403 || groupKindOf(object) !== "Pod") return answer;

  // An earlier step may bring the account without which admission refuses a Pod.
  const name = textAt(object, "spec", "serviceAccountName") ?? "default";
  const account = yield { verb: "get", ref: { ...refOf(object), kind: "ServiceAccount", name } };
  if (account.kind !== "refused") return answer;
  return {
    kind: "unavailable",
    doubt: { cause: "prerequisite", message: `The ServiceAccount ${name} has to be created first.` },
  };
}

function describeDeletions(manifest: KubeObject): string {
  const deletions = hookOf(manifest)?.deletions ?? [];
  const ends = (["succeeded", "failed"] as const).filter((end) => deletions.includes(end));
  return [
    "This is a hook, which runs in its turn among the revision's steps.",
    ...(deletions.includes("before-creation") ? ["It replaces what an earlier run has left."] : []),
    ...(ends.length > 0 ? [`It is deleted once it has ${ends.join(" or ")}.`] : []),
  ].join(" ");
}
