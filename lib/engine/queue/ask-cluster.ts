import { unavailable } from "../../cluster/answer";
import type { Cluster } from "../../cluster/cluster";
import { refOf, type KubeObject } from "../../manifest/identity";
import type { Answer, Asking, Planned, Question } from "../../plan/types";
import { patchGuarded, type GuardedAnswer } from "../write/guarded";
import { recall } from "./recall";
import { uidOf, type Comparable } from "./situation";

export interface Answered {
  planned: Planned;
  /** The kinds of answer that the plan rests on. */
  answers: Set<Answer["kind"]>;
}

/** Runs the planner to its end, answering its questions by dry runs. Null if the object changed meanwhile. */
export async function askCluster(
  cluster: Cluster,
  asking: Asking<Planned>,
  situation: Comparable,
): Promise<Answered | null> {
  const answers = new Set<Answer["kind"]>();
  let step = asking.next();
  while (!step.done) {
    const answer = await answerOnce(cluster, step.value, situation);
    if (answer.kind === "moved") return null;
    answers.add(answer.kind);
    step = asking.next(answer);
  }
  return { planned: step.value, answers };
}

async function answerOnce(
  cluster: Cluster,
  question: Question,
  { observed, awaits, observing, isHook }: Comparable,
): Promise<GuardedAnswer> {
  if (question.verb === "recall")
    return { kind: "accepted", object: await recall(cluster, question.release, question.observed), warnings: [] };
  // Refused writes, dry or not, are what an audit log's alarms look for.
  const ref = question.verb === "create" ? refOf(question.object) : question.ref;
  if (observing && question.verb !== "get" && (await cluster.forbids(question.verb, ref)))
    return unavailable("forbidden", `A dry run needs the right to ${question.verb} this ${ref.kind}.`);
  if (isHook && !awaits && question.verb === "create") return cluster.create(question.object, { dryRun: true });
  if (!awaits) return dryRun(cluster, question, observed);
  const message = `The CRD ${awaits.name} has to be ${awaits.verb} first.`;
  if (awaits.verb === "created") return unavailable("prerequisite", message);

  const answer = await dryRun(cluster, question, observed);
  if (answer.kind !== "refused" || ![400, 422].includes(answer.code)) return answer;
  return unavailable("prerequisite", `${message} Its present schema says: ${answer.message}`);
}

async function dryRun(
  cluster: Cluster,
  question: Exclude<Question, { verb: "recall" }>,
  observed: KubeObject | null,
): Promise<GuardedAnswer> {
  const options = { dryRun: true };
  switch (question.verb) {
    case "create": {
      const answer = await cluster.create(question.object, options);
      const appeared = !observed && answer.kind === "refused" && answer.reason === "AlreadyExists";
      return appeared && (await cluster.read(refOf(question.object))).kind === "found" ? { kind: "moved" } : answer;
    }
    case "patch":
      return observed ? patchGuarded(cluster, observed, question.patch, options) : { kind: "moved" };
    case "delete":
      return observed ? cluster.delete(question.ref, { uid: uidOf(observed) }, options) : { kind: "moved" };
    case "get": {
      const read = await cluster.read(question.ref);
      if (read.kind === "found") return { kind: "accepted", object: read.object, warnings: [] };
      if (read.kind === "failed") return unavailable("outage", read.message);
      return { kind: "refused", code: 404, reason: "NotFound", message: "Not found", causes: [] };
    }
  }
}
