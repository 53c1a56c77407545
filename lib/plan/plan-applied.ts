import { alsoControls, CLIENT_SIDE_APPLY, isPerson, isUnknownManager, type MarkedWriters } from "../kinds/managers";
import { overlaps, parsePath } from "../manifest/field-path";
import type { KubeObject } from "../manifest/identity";
import { entriesAt, equal, isObject, listAt, omit, put, type Json, type JsonObject } from "../manifest/json";
import { provenanceOf } from "../manifest/provenance";
import { isSecret } from "../manifest/secret";
import { ruleApplies, type Rule } from "../rules/rule";
import { covers } from "../rules/scope";
import { planOffline } from "./local-plan";
import { indexItems } from "./locate";
import { claimsBelow, claimsOf, type Claim, type Writer } from "./ownership";
import { planObject, type PlanInput } from "./plan-object";
import { excusingAdmission } from "./present-deployer";
import type { Shape } from "./shape";
import { barePlan } from "./shown-plan";
import { BRIEF_PLAN, type Asking, type Field, type Plan, type Planned, type Problem } from "./types";

const ONLY_OWNERSHIP = "Only ownership was checked, which cannot show that the object matches its repository.";
const NO_PATCH =
  "Ownership does not say what the deployer applied, so there is no patch. Apply it again to put it back.";

/**
 * `planObject`, also for a manifest that was read from the cluster. That may be only the values which its deployer was seen to
 * own. Where someone had edited a field before that, the plan shows the edit, and proposes nothing.
 */
export function* planApplied(input: PlanInput): Asking<Planned> {
  const { desired, observed } = input;
  const { evidence, manager, unknown = [], uncertain, mustExist } = provenanceOf(desired).applied ?? {};
  if (evidence === undefined) return yield* planObject(input);
  if (evidence !== "managed-fields") return excusingAdmission(yield* planObject(input), observed, evidence);
  const warnings = (...messages: (string | undefined)[]): Problem[] =>
    messages.flatMap((message) => (message === undefined ? [] : [{ severity: "warning", message }]));
  if (!observed) {
    if (mustExist) return yield* planObject(input);
    const problems = warnings(`It is not in the cluster. ${uncertain ?? ""}`.trim());
    return { plan: barePlan("skipped", { desired, observed, problems }), proposal: null, doubt: null };
  }

  if (uncertain !== undefined || unknown.length > 0) {
    const plan = planOfEdits({ ...input, observed }, manager);
    const edits = plan.fields.filter(({ triggers }) => triggers).map(({ path }) => parsePath(path));
    const isUnknown = unknown.some((path) => edits.some((edit) => overlaps(edit, parsePath(path))));
    const problems = warnings(edits.length > 0 ? NO_PATCH : ONLY_OWNERSHIP, uncertain);
    if (isUnknown || uncertain !== undefined) return { plan: { ...plan, problems }, proposal: null, doubt: null };
  }
  const planned = yield* planObject(input);
  const { plan } = planned;
  if (plan.verdict !== "in-sync" || plan === BRIEF_PLAN) return planned;
  return { ...planned, plan: { ...plan, problems: [...plan.problems, ...warnings(ONLY_OWNERSHIP)] } };
}

/** The fields that this manager owns, with their live values, and the paths of what people have written beside them. */
export function appliedPartOf(
  observed: KubeObject,
  shape: Shape,
  manager: string,
): { manifest: KubeObject; unknown: string[] } {
  const input = { observed, shape, adopt: isUnknownManager(manager, []) ? [manager] : [] };
  const { manifest, isEdited } = split(input, manager);
  const fields = isEdited ? planOfEdits({ ...input, desired: manifest }, manager).fields : [];
  return { manifest, unknown: fields.filter(({ triggers }) => triggers).map(({ path }) => path) };
}

type Observed = Pick<PlanInput, "shape" | "adopt" | "writers"> & { observed: KubeObject };

/** The planner's own verdict on each field that the deployer does not own, so that rules and marks count as usual. */
function planOfEdits(input: PlanInput & Observed, manager: string | undefined): Plan {
  const { manifest, overwriters, writers } = split(input, manager);
  const observed = withoutStringDataClaims(input.observed);
  const { plan } = planOffline({ ...input, observed, desired: manifest, previous: manifest, writers, detail: "full" });
  const rules = (input.rules ?? []).filter((rule) => ruleApplies(rule, manifest));
  // A manifest that leaves a field out would excuse these. Here it is left out because it was taken.
  const mayBeOverwritten = (field: Field): boolean =>
    (field.class === "defaulted" || (field.path === "spec.replicas" && field.class === "foreign")) &&
    overwriters.some((editor) => editor.manager === field.manager) &&
    !rules.some((rule) => excuses(rule, field));
  const isEdit = (field: Field): boolean => (field.triggers && field.manager !== undefined) || mayBeOverwritten(field);
  const edits = plan.fields.filter(isEdit).map(({ path, observed: value, manager: by, changedAt }): Field => {
    const reason = `${by ?? ""} has written it. What the deployer applied here, if anything, is not known.`;
    return {
      path,
      class: "drifted",
      triggers: true,
      reason,
      observed: value,
      desiredUnknown: true,
      manager: by,
      changedAt,
    };
  });
  const quiet = plan.fields.filter((field) => !field.triggers && !isEdit(field) && field.class !== "ride-along");
  return {
    ...plan,
    verdict: edits.length > 0 ? "update" : plan.verdict === "skipped" ? "skipped" : "in-sync",
    verified: true,
    fields: [...edits, ...quiet],
    impacts: [],
    patch: [],
    predicted: null,
  };
}

/** They would make the applier an owner of what someone has overwritten in `data`. */
function withoutStringDataClaims(observed: KubeObject): KubeObject {
  if (!isSecret(observed)) return observed;
  const managedFields = listAt(observed.metadata, "managedFields").map((entry) =>
    isObject(entry) && isObject(entry.fieldsV1)
      ? { ...entry, fieldsV1: omit(entry.fieldsV1, ["f:stringData"]) }
      : entry,
  );
  return { ...observed, metadata: { ...observed.metadata, managedFields } };
}

function excuses(rule: Rule, { path, manager = "", observed }: Field): boolean {
  if (rule.compare !== "keep" || rule.managers?.includes(manager) === false) return false;
  const isHere = rule.paths?.some((pattern) => covers(pattern, parsePath(path))) ?? true;
  return isHere && (rule.value === undefined || equal(rule.value, observed));
}

/** Parts what a deployer owns, or any deployer, from the people who have written to the object. */
function split(
  { observed, shape, adopt = [], writers: marked = {} }: Observed,
  manager: string | undefined,
): { manifest: KubeObject; isEdited: boolean; overwriters: Writer[]; writers: MarkedWriters } {
  const before = claimsOf(observed, adopt, [], marked);
  const own = before.filter(({ writer }) => writer.manager === manager && writer.subresource === "");
  const { writer: applier, fields: applied } = own.find(({ writer }) => writer.applies) ?? own[0] ?? {};
  const appliedAt = applier?.time ?? "";
  const isSince = ({ time = appliedAt }: Writer): boolean => time >= appliedAt;
  // Times are whole seconds. Within one, it is the later apply that comes to share fields with the other.
  const cameFirst = ({ writer, fields }: Claim): boolean =>
    !isSince(writer) || (writer.time === appliedAt && !writer.applies && shareField(fields, applied));
  // Over another deployer's object, `kubectl apply` is one more way to edit it.
  const isOverlaid = manager !== undefined && !manager.startsWith("kubectl");
  const overlays = before
    .filter((claim) => isOverlaid && claim.writer.role === "ours" && !cameFirst(claim))
    .map(({ writer }) => writer.manager)
    .filter((name) => name === "kubectl" || name === CLIENT_SIDE_APPLY);
  const writers = { ...marked, people: [...(marked.people ?? []), ...overlays] };

  const claims = claimsOf(observed, adopt, [], writers);
  const isEditor = ({ writer }: Claim): boolean => isPerson(writer.manager, writer.role);
  // What an earlier deployer left behind stays as it is, so it counts as applied.
  const isApplier = ({ writer }: Claim): boolean =>
    writer.role === "ours" &&
    (!applier ||
      (writer.manager === manager && writer.applies === applier.applies) ||
      ((writer.time ?? "") <= appliedAt && !alsoControls(writer.manager, observed)));
  // A Secret's applier goes on owning `stringData` when someone overwrites the same key of `data`.
  const rivals = isSecret(observed) ? claims.filter((claim) => isEditor(claim) && isSince(claim.writer)) : [];
  const owned = ownedIn(omit(observed, ["status"]), shape, claims.filter(isApplier), rivals);
  const { apiVersion, kind, metadata } = observed;
  const content = isObject(owned) ? owned : {};
  const named: JsonObject = { name: metadata.name, ...(isObject(content.metadata) && content.metadata) };
  put(named, "namespace", metadata.namespace);
  const manifest = { ...content, apiVersion, kind, metadata: named } as KubeObject;
  const editors = claims.filter(isEditor).map(({ writer }) => writer);
  // Whoever made the object also owns its defaults.
  const overwriters = editors.filter((writer) => isSince(writer) && writer.manager !== CLIENT_SIDE_APPLY);
  return { manifest, isEdited: editors.length > 0, overwriters, writers };
}

function shareField(a: Json | undefined, b: Json | undefined): boolean {
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return keys.length === 0 ? equal(a, b) : keys.some((key) => key !== "." && shareField(a[key], b[key]));
}

function ownedIn(value: Json, shape: Shape, claims: readonly Claim[], rivals: readonly Claim[]): Json | undefined {
  if (claims.length === 0) return undefined;
  const items = Array.isArray(value) && !shape.atomic ? indexItems(shape, value) : null;
  if (Array.isArray(value) && items)
    return [...items.values()].flatMap(({ step, index }) => {
      const item = ownedIn(value[index] ?? null, shape.item(), claimsBelow(claims, step, false), []);
      return item === undefined ? [] : [item];
    });
  if (!isObject(value) || shape.atomic) return rivals.length > 0 ? undefined : value;
  const owned: JsonObject = {};
  for (const [field, child] of entriesAt(value)) {
    const below = (above: readonly Claim[]): Claim[] => claimsBelow(above, { field }, false);
    put(owned, field, ownedIn(child, shape.field(field), below(claims), below(rivals)));
  }
  return owned;
}
