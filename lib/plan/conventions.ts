import { CONVENTIONS, SYNC_WAVE, type Convention, type Effect } from "../kinds/conventions";
import { DEPLOYER_MARKS } from "../kinds/managers";
import type { KubeObject } from "../manifest/identity";
import { isObject, own, textAt, type Json, type JsonObject } from "../manifest/json";
import { listOf } from "../text/wording";
import { claimsOf, type Claim, type Writer } from "./ownership";
import { whyOnlyStandsIn } from "./stand-ins";
import type { Problem } from "./types";

type Side = JsonObject | null;

const KEYS = new Set(CONVENTIONS.map(({ key }) => key));

/** A manifest that may hold only a part of its object, and patch what another deployer made. */
interface PartialManifest {
  /** Quotes the annotation. */
  reason: string;
  deployer: keyof typeof DEPLOYER_MARKS;
}

/** The reason why one of these effects holds for an object, or null if none does. */
export function conventionFor(effects: readonly Effect[], manifest: Side, observed: Side = null): string | null {
  if (!hasConventions(manifest) && !hasConventions(observed)) return null;
  for (const row of CONVENTIONS.filter(({ effect }) => effects.includes(effect))) {
    const stated = valueIn(manifest, row);
    const value = stated ?? (row.live && valueIn(observed, row));
    if (value) return `${stated ? "Its manifest" : "The live object"} has ${row.key}: ${value}, so ${row.meaning}.`;
  }
  return null;
}

export function whySkipped(manifest: JsonObject, observed: Side): string | null {
  return (
    conventionFor(observed ? ["skip", "hook", "create-only"] : ["skip", "hook"], manifest, observed) ??
    whyOnlyStandsIn(manifest)
  );
}

/** `manifest` is the last that its source had. */
export function whyKept(manifest: JsonObject, observed: Side): string | null {
  return conventionFor(["skip", "hook", "keep", "never-deleted"], manifest, observed) ?? whyOnlyStandsIn(manifest);
}

function hasConventions(object: Side): boolean {
  const metadata = own(object, "metadata");
  return hasKnownKey(own(metadata, "annotations")) || hasKnownKey(own(metadata, "labels"));
}

function hasKnownKey(map: Json | undefined): boolean {
  if (isObject(map)) for (const key in map) if (KEYS.has(key)) return true;
  return false;
}

function valueIn(object: Side, { key, value, label }: Convention): string | undefined {
  return (label ? ["annotations", "labels"] : ["annotations"])
    .flatMap((map) => textAt(object, "metadata", map, key)?.split(",") ?? [])
    .map((part) => part.trim())
    .find((part) => value.test(part));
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
