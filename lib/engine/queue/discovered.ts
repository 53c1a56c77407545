import { whyUnsettled } from "../../discovery/settled";
import type { Holdings } from "../../discovery/finder";
import type { ObjectRef } from "../../manifest/identity";
import { provenanceOf } from "../../manifest/provenance";
import { isDiscovered } from "../../model/source-types";
import type { Plan } from "../../plan/types";
import type { Context } from "../context";
import type { Inputs, Wanted } from "./entry";
import type { Registry } from "./registry";

/** Why this plan of a discovered object must not be taken for drift yet. Null for any other object. */
export async function whyNotDriftYet(
  { cluster }: Context,
  { wanted, situation }: Inputs,
  plan: Plan,
): Promise<string | null> {
  const { source, ref, manifest } = wanted;
  if (!isDiscovered(source)) return null;
  return whyUnsettled(cluster, { source, ref, manifest, observed: situation.observed, plan });
}

/** Set for an object that is in sync as far as its field managers can show. */
export function summaryOf({ manifest }: Wanted, { verdict }: Plan): string | undefined {
  const isWeak = verdict === "in-sync" && provenanceOf(manifest).applied?.evidence === "managed-fields";
  return isWeak ? "No edit. Only ownership was checked" : undefined;
}

export function holdingsIn(registry: Registry): Holdings & { refsIn(source: string): ObjectRef[] } {
  return {
    isTaken: (identity) => registry.holdersOf(identity).some(({ source }) => !isDiscovered(source)),
    heldAt(identity) {
      for (const { source, manifest, claim } of registry.holdersOf(identity))
        if (isDiscovered(source) && claim !== null) return { home: source, manifest };
      return undefined;
    },
    refsIn: (source) => registry.inSource(source).flatMap(({ wanted }) => (wanted.claim === null ? [] : [wanted.ref])),
  };
}
