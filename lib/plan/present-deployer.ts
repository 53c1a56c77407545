import { isHelm } from "../kinds/managers";
import type { Evidence } from "../manifest/evidence";
import type { KubeObject } from "../manifest/identity";
import { get } from "../manifest/json";
import { isSecret } from "../manifest/secret";
import { claimsOf, type Claim, type Writer } from "./ownership";
import type { Field, Planned } from "./types";

const REWRITTEN = "Nobody has written it since its deployer did, so admission must have changed it on its way in.";

/** Whether this is the deployer whose record the manifest was read from. */
function isPresent({ manager, ownsLastApplied }: Writer, evidence: Evidence | undefined): boolean {
  return evidence === "helm-record" ? isHelm(manager) : evidence === "last-applied" && ownsLastApplied;
}

/**
 * Marks the deployers that had an object before the one whose record is its manifest, as when Helm adopts an object or
 * `kubectl apply` follows `kubectl create`. The new deployer lets their other fields stand, so those are no edit.
 */
export function sparingForerunners(claims: readonly Claim[], evidence: Evidence | undefined): readonly Claim[] {
  if (evidence === undefined) return claims;
  const times = claims.flatMap(({ writer }) => (isPresent(writer, evidence) ? (writer.time ?? []) : []));
  const appliedAt = times.sort().at(-1);
  if (appliedAt === undefined) return claims;

  const cameFirst = ({ writer: { manager, time = appliedAt }, fields }: Claim): boolean => {
    if (time > appliedAt) return false;
    if (evidence === "last-applied" || manager === "kubectl-create") return true;
    // Over a release, `kubectl apply` is an edit, and stays one through upgrades. Helm annotates all that it has, so
    // whoever else made the map of annotations was there before.
    return manager.startsWith("kubectl")
      ? get(fields, "f:metadata", "f:annotations", ".") !== undefined
      : time < appliedAt;
  };
  return claims.map((claim) => {
    const { writer } = claim;
    const isSpared = writer.role === "ours" && !writer.isSelf && !isPresent(writer, evidence) && cameFirst(claim);
    return isSpared ? { ...claim, writer: { ...writer, isSpared } } : claim;
  });
}

/**
 * With read-only credentials, no dry run shows what admission does to a manifest. Ownership does: whoever changes a value
 * takes it over, so one that still is the deployer's was never edited. A Secret's `stringData` is the exception.
 */
export function excusingAdmission(
  planned: Planned,
  observed: KubeObject | null,
  evidence: Evidence | undefined,
): Planned {
  const { plan, doubt } = planned;
  if (doubt?.cause !== "forbidden" || !observed || isSecret(observed)) return planned;
  const present = claimsOf(observed, []).filter(({ writer }) => isPresent(writer, evidence));
  const isRewritten = ({ manager, observed: live, desired }: Field): boolean =>
    [live, desired].every((value) => value !== undefined && typeof value !== "object") &&
    present.some(({ writer }) => writer.manager === manager);
  const changes = plan.fields.filter(({ triggers }) => triggers);
  if (changes.length === 0 || !changes.every(isRewritten)) return planned;
  const fields = plan.fields.map((field): Field =>
    field.triggers ? { ...field, class: "foreign", triggers: false, reason: REWRITTEN } : field,
  );
  const settled = { verdict: "in-sync", verified: true, predicted: null } as const;
  return { plan: { ...plan, ...settled, fields, impacts: [], problems: [], patch: [] }, proposal: null, doubt: null };
}
