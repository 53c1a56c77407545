import { groupBy } from "../manifest/group-by";
import { describeRef, groupKindOf, identityOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { provenanceOf } from "../manifest/provenance";
import { replacedName, type Field, type Plan, type Verdict } from "../plan/types";
import { listOf, plural } from "../text/wording";
import { ownPart } from "./causes";
import { code, groupBlock, MAX_LENGTH, MAX_UNPLANNED } from "./export-markdown";
import { describeConsequence, groupChanges } from "./group-changes";
import { changeOf } from "./group-summary";
import { maskPlan } from "./mask-plan";
import { StatedValues } from "./stated-values";
import { isChange } from "./trial";

/** What a pull request does to one source, as Markdown that anyone may read. */
export interface PublicChanges {
  /** The identities of the objects that it changes. */
  objects: string[];
  /** How many of them would be refused, do not render, or could not be checked. */
  refused: number;
  unrendered: number;
  unchecked: number;
  /** The items of a list, the gravest first. */
  consequences: string[];
  /** As many as a comment could hold, and how many more there are. */
  groups: string[];
  moreGroups: number;
}

type Previewed = ObjectRef & { id: string; verdict: Verdict; cause?: "change" | "drift"; mayRun?: true; plan: Plan };

interface Manifests {
  /** As the source holds them, and as they would be after the merge. */
  before: readonly KubeObject[];
  after: readonly KubeObject[];
}

/**
 * It is built from fixed words and from what the manifests state. No message of a plan is used, since those quote the
 * live object and the API server.
 */
export function publicChanges(previewed: readonly Previewed[], manifests: Manifests): PublicChanges {
  const own = previewed.filter(({ cause, mayRun }) => cause !== "drift" && !mayRun);
  const publish = publisher(manifests);
  const [objects, hooks] = [own.map(publish), previewed.filter(({ mayRun }) => mayRun).map(publish)];
  const changes = objects.filter(({ plan }) => isChange(plan.verdict));
  const grouped = groupChanges(
    changes.map(({ id, object, plan }) => ({ id, object, change: changeOf(plan, (text) => text) })),
  );
  const members = new Map(changes.map(({ id, object }) => [id, { id, object, state: null, checkedAt: null }]));
  const blocks = grouped.groups.map((group) =>
    groupBlock(
      group,
      group.reconciliationIds.flatMap((id) => members.get(id) ?? []),
    ),
  );
  let room = MAX_LENGTH;
  const groups = blocks.filter((block) => (room -= block.length) > 0);

  const having = (...verdicts: Verdict[]): Published[] => objects.filter(({ plan }) => verdicts.includes(plan.verdict));
  const [refused, unchecked] = [objects.filter(({ isRefused }) => isRefused), having("unknown", "skipped")];
  const unrendered = objects.filter(({ isUnrendered }) => isUnrendered);
  const unsure = unchecked.filter(({ isRefused, isUnrendered }) => !isRefused && !isUnrendered);
  const unverified = changes.filter(({ plan }) => !plan.verified);
  const drifted = previewed.filter(({ cause, verdict }) => cause === "drift" && isChange(verdict)).length;
  const consequences = [
    ...refused.slice(0, MAX_UNPLANNED).map(refusalOf),
    ...(refused.length > MAX_UNPLANNED ? [`**Refused:** ${refused.length - MAX_UNPLANNED} more`] : []),
    ...listing("**Does not render:** what is deployed by", unrendered),
    ...grouped.impacts.map(({ message, risk }) => (risk === "danger" ? `**Danger:** ${message}` : message)),
    ...listing("Hooks that may run:", hooks),
    ...listing("**Removed from the repository:**", having("orphaned")),
    ...listing("Changed, but not checked against the cluster:", unsure),
    ...(drifted > 0 ? [`Left out: earlier drift in ${plural(drifted, "other object")}`] : []),
  ];
  return {
    objects: own.map(identityOf),
    ...{ refused: refused.length, unrendered: unrendered.length, unchecked: unsure.length + unverified.length },
    ...{ consequences, groups, moreGroups: blocks.length - groups.length },
  };
}

interface Published {
  id: string;
  object: ObjectRef;
  plan: Plan;
  isRefused: boolean;
  isUnrendered: boolean;
  /** The fields that the errors are about. */
  culprits: string[];
}

function refusalOf({ object, culprits }: Published): string {
  return `**Refused:** ${code(describeRef(object))}${culprits.length > 0 ? `, at ${listOf(culprits.map(code))}` : ""}`;
}

function listing(label: string, objects: Published[]): string[] {
  const names = objects.map(({ object }) => code(describeRef(object)));
  return names.length > 0 ? [`${label} ${listOf(names, MAX_UNPLANNED)}`] : [];
}

function publisher({ before, after }: Manifests): (previewed: Previewed) => Published {
  const keyOf = (ref: ObjectRef): string => `${groupKindOf(ref)} ${ref.name}`;
  const [old, all] = [new Set(before), groupBy([...before, ...after], (manifest) => keyOf(refOf(manifest)))];
  // A manifest may leave its namespace to the source, or name one though its kind has none.
  const manifestsOf = (ref: ObjectRef): KubeObject[] =>
    (all.get(keyOf(ref)) ?? []).filter((manifest) => {
      const { namespace } = refOf(manifest);
      return namespace === null || ref.namespace === null || namespace === ref.namespace;
    });

  function shownRef(ref: ObjectRef, own: KubeObject[]): ObjectRef {
    // A template could make even a new object's kind of what it looked up.
    if (own.some((each) => provenanceOf(each).borrows) && !own.some((each) => old.has(each)))
      return { apiVersion: "v1", kind: "Object", namespace: null, name: "(new)" };
    // No manifest has a name that the cluster generates, so it may be from any of its kind.
    const sources = own.length > 0 ? own : [...before, ...after].filter(({ kind }) => kind === ref.kind);
    const isBorrowed = sources.some((each) => provenanceOf(each).borrowsName);
    return isBorrowed ? { ...ref, namespace: null, name: "(name withheld)" } : ref;
  }

  return ({ id, apiVersion, kind, namespace, name, plan: unmasked }) => {
    const ref = { apiVersion, kind, namespace, name };
    const [plan, own, replaced] = [maskPlan(ownPart(unmasked)), manifestsOf(ref), replacedName(unmasked)];
    const earlier = replaced ? manifestsOf({ ...ref, name: replaced }) : [];
    const stated = new StatedValues([...own, ...earlier]);
    const errors = plan.problems.filter(({ severity }) => severity === "error");
    return {
      id,
      object: shownRef(ref, own),
      plan: publicPlan(plan, stated, replaced && shownRef({ ...ref, name: replaced }, earlier).name),
      isRefused: plan.verdict === "invalid" || plan.problems.some((problem) => problem.code === "unserved"),
      isUnrendered: plan.problems.some((problem) => problem.code === "unrendered"),
      culprits: [...new Set(errors.flatMap(({ path }) => (path ? stated.path(path) : [])))],
    };
  };
}

function publicPlan(plan: Plan, stated: StatedValues, replacedAs?: string | null): Plan {
  const fieldOf = ({ path, class: fieldClass, observed, desired }: Field): Field => ({
    ...{ path: stated.path(path), class: fieldClass, triggers: true, reason: "" },
    ...(observed !== undefined && { observed: stated.value(path, observed) }),
    ...(desired !== undefined && { desired: stated.value(path, desired) }),
  });
  const kinds = [...new Set(plan.impacts.map(({ kind }) => kind))];
  const warns = plan.problems.some((problem) => problem.code !== "unverified");
  const replaced = { metadata: { name: replacedAs ?? "" } };
  return {
    verdict: plan.verdict,
    verified: plan.verified,
    fields: plan.fields.filter(({ triggers }) => triggers).map(fieldOf),
    impacts: kinds.map((kind) => ({ kind, message: describeConsequence(kind), paths: [] })),
    problems: warns ? [{ severity: "warning", message: "Read it in the preview." }] : [],
    ...{ patch: [], desired: null, observed: null, predicted: null },
    ...(plan.replaces && { replaces: { ...publicPlan(plan.replaces, stated), observed: replaced } }),
  };
}
