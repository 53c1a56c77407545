import { DEPLOYER_MARKS } from "../kinds/managers";
import type { KubeObject } from "../manifest/identity";
import { listOf } from "../text/wording";
import { conventionFor } from "./conventions";
import { claimsOf, type Claim, type Writer } from "./ownership";

/** A manifest that may hold only a part of its object, and patch what another deployer made. */
export interface PartialManifest {
  /** Quotes the annotation. */
  reason: string;
  deployer: keyof typeof DEPLOYER_MARKS;
}

export function partialOf(manifest: KubeObject, observed: KubeObject | null): PartialManifest | null {
  const merges = conventionFor(["merge"], manifest, observed);
  const reason = merges ?? conventionFor(["apply"], manifest, observed);
  return reason === null ? null : { reason, deployer: merges === null ? "argo" : "flux" };
}

/** Marks the writers whose fields are not the manifest's to remove. Flux spares hand edits too. */
export function sparingOthers(claims: readonly Claim[], partial: PartialManifest, adopt: readonly string[]): Claim[] {
  return claims.map(({ writer, fields }) => {
    if (partial.deployer === "flux" && /^kubectl(-|$)/.test(writer.manager))
      return { writer: { ...writer, role: "controller" }, fields };
    return { writer: isAnotherDeployer(writer, partial, adopt) ? { ...writer, isSpared: true } : writer, fields };
  });
}

/** Why the manifest is no ground for deleting the object: the rest of it is another deployer's. */
export function whyShared(manifest: KubeObject, observed: KubeObject, adopt: readonly string[] = []): string | null {
  const partial = partialOf(manifest, observed);
  if (!partial) return null;
  const others = claimsOf(observed, adopt).flatMap(({ writer }) =>
    !writer.isSelf && isAnotherDeployer(writer, partial, adopt) ? writer.manager : [],
  );
  return others.length > 0 ? `${partial.reason} A delete would take those of ${listOf([...new Set(others)])}.` : null;
}

/** Driftgate counts too, since it may have written for another source. */
function isAnotherDeployer(
  { manager, role }: Writer,
  { deployer }: PartialManifest,
  adopt: readonly string[],
): boolean {
  return role === "ours" && !adopt.includes(manager) && !DEPLOYER_MARKS[deployer].applier.test(manager);
}
