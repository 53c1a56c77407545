import { identityOf, refOf, type KubeObject } from "../manifest/identity";
import { canonicalJson } from "../manifest/json-text";
import { scrub } from "../manifest/secret";
import { deletionImpacts, type Contents, type WantedObject } from "./impacts/deletion";
import { warningsOf } from "./judge/judgement";
import type { Shape } from "./shape";
import { barePlan, passwordsIn } from "./shown-plan";
import { unverifiedWarning, type Answer, type Planned, type Problem } from "./types";

interface Deletion {
  observed: KubeObject;
  shape: Shape;
  /** To a dry-run delete. */
  answer: Answer;
  /** Null unless it is a namespace or a CRD. */
  contents: Contents | null;
  wanted: readonly WantedObject[];
  wasInSync: boolean;
  /** Those that its source last held for it. */
  manifests?: readonly (KubeObject | null)[];
}

const NEVER_IN_SYNC: Problem = {
  severity: "warning",
  message: "Its source never wrote it, nor found it in sync. Make sure that it is not someone else's.",
};

/** Plans the pruning of an object that has left its source. */
export function planDeletion({
  observed,
  shape,
  answer,
  contents,
  wanted,
  wasInSync,
  manifests = [],
}: Deletion): Planned {
  const passwords = passwordsIn([observed], shape);
  if (answer.kind === "refused") {
    const message = `It has left its source, but may not be deleted: ${answer.message}`;
    const plan = barePlan("invalid", {
      desired: null,
      observed,
      manifests,
      problems: [{ severity: "error", message }],
    });
    return { plan: { ...plan, ...passwords }, proposal: null, doubt: null };
  }
  const doubt =
    answer.kind === "unavailable"
      ? { ...answer.doubt, message: scrub(answer.doubt.message, [observed, ...manifests]) }
      : null;
  const problems = [
    ...(doubt ? [unverifiedWarning(doubt)] : []),
    ...(wasInSync ? [] : [NEVER_IN_SYNC]),
    ...warningsOf(answer.kind === "accepted" ? answer.warnings : []),
  ];
  const impacts = deletionImpacts(observed, contents, wanted);
  // Kinds and not counts, which move as pods come and go.
  const losses = [
    ...(contents?.counts ?? []).map(({ kind }) => ["kind", kind]),
    ...(contents?.unlisted ?? []).map((kind) => ["unlisted", kind]),
    ...wanted.map(({ name }) => ["wanted", name]),
    ...impacts.filter(({ kind }) => kind === "data-loss").map(({ kind }) => [kind]),
  ];
  const subject = canonicalJson([identityOf(refOf(observed)), observed.metadata.uid ?? null, "delete"]);
  const terms = { subject, writes: losses.map((loss) => canonicalJson(loss)), sideEffects: [] };
  return {
    plan: {
      ...barePlan("delete", { desired: null, observed, manifests, problems }),
      verified: doubt === null,
      impacts,
      ...passwords,
    },
    proposal: { write: { verb: "delete" }, terms },
    doubt,
  };
}
