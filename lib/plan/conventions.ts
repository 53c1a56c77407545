import { conventionFor, SYNC_WAVE } from "../kinds/conventions";
import { DEPLOYER_MARKS } from "../kinds/managers";
import type { KubeObject } from "../manifest/identity";
import { equal, textAt, type JsonObject } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import { listOf } from "../text/wording";
import { claimsOf, type Claim, type Writer } from "./ownership";
import { whyOnlyStandsIn } from "./stand-ins";
import type { Problem } from "./types";

type Side = JsonObject | null;

/** A manifest that may hold only a part of its object, and patch what another deployer made. */
interface PartialManifest {
  /** Quotes the annotation. */
  reason: string;
  deployer: keyof typeof DEPLOYER_MARKS;
}

export function whySkipped(manifest: JsonObject, observed: Side): string | null {
  return (
    conventionFor(observed ? ["skip", "hook", "create-only"] : ["skip", "hook"], manifest, observed) ??
    whyOnlyStandsIn(manifest)
  );
}

/** A deleted object is drift too, until its manifest changes. */
export function whyLeftMissing(sides: { desired: JsonObject; observed: Side; previous?: Side }): string | null {
  const { desired, observed, previous } = sides;
  return !observed && equal(desired, previous) ? conventionFor(["drift-stays"], desired) : null;
}

/** `manifest` is the last that its source had. */
export function whyKept(manifest: JsonObject, observed: Side): string | null {
  return conventionFor(["skip", "hook", "keep", "never-deleted"], manifest, observed) ?? whyOnlyStandsIn(manifest);
}

export function waveOf(manifest: Side): number {
  return waveWarnings(manifest).length > 0 ? 0 : Number(waveText(manifest));
}

export function waveWarnings(manifest: Side): Problem[] {
  if (/^[+-]?\d{1,15}$/.test(waveText(manifest))) return [];
  return [{ severity: "warning", message: `${SYNC_WAVE} is not a whole number, so the object is in wave 0.` }];
}

function waveText(manifest: Side): string {
  return textAt(manifest, "metadata", "annotations", SYNC_WAVE) ?? "0";
}

export function partialOf(manifest: KubeObject, observed: KubeObject | null): PartialManifest | null {
  const merges = conventionFor(["merge"], manifest, observed);
  const reason = merges ?? conventionFor(["apply"], manifest, observed);
  return reason === null ? null : { reason, deployer: merges === null ? "argo" : "flux" };
}

/**
 * Marks those who have the rest of the object: other deployers, and a controller that owns more of it than anyone.
 * Flux spares hand edits too.
 */
export function sparingOthers(claims: readonly Claim[], partial: PartialManifest, adopt: readonly string[]): Claim[] {
  const sizes = claims.map(({ writer, fields }) => (writer.subresource === "" ? printJson(fields).length : 0));
  const maker = claims[sizes.indexOf(Math.max(...sizes))]?.writer;
  return claims.map(({ writer, fields }) => {
    if (partial.deployer === "flux" && writer.role === "hand")
      return { writer: { ...writer, role: "controller" }, fields };
    const isSpared = isAnotherDeployer(writer, partial, adopt) || (writer === maker && writer.role === "controller");
    return { writer: isSpared ? { ...writer, isSpared } : writer, fields };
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
