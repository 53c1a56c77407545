import { randomBytes } from "node:crypto";
import type { KubeObject } from "../../manifest/identity";
import type { Manifest } from "../../manifest/parse";
import { provenanceOf } from "../../manifest/provenance";
import type { Trial } from "../../model/records";
import { whyOnlyStandsIn } from "../../plan";
import type { Problem } from "../../plan/types";

interface Changed {
  manifest: Manifest;
  before: KubeObject | undefined;
}

/** Leaves room for a suffix within the 253 characters of a name. */
const LONGEST_PREFIX = 230;

/** Why the cluster would refuse Secrets. It is asked about copies with other names, so the live ones have no say. */
export async function refusedSecrets(
  changed: readonly Changed[],
  plan: (copies: Manifest[]) => Promise<Trial>,
): Promise<Map<Manifest, Problem>> {
  const copies: Manifest[] = [];
  function copy(object: KubeObject, origin: Manifest["origin"]): string {
    const name = object.metadata.name.slice(0, LONGEST_PREFIX) + randomBytes(6).toString("hex");
    copies.push({ object: { ...object, metadata: { ...object.metadata, name } }, origin });
    return name;
  }
  const asked = changed
    // Ciphertext, and stand-ins for the values of another Secret, are not what the cluster would be sent.
    .filter(({ manifest }) => !provenanceOf(manifest.object).secret && whyOnlyStandsIn(manifest.object) === null)
    .map(({ manifest, before }) => ({
      manifest,
      alias: copy(manifest.object, manifest.origin),
      earlier: before && copy(before, manifest.origin),
    }));
  if (asked.length === 0) return new Map();

  const refused = (await plan(copies)).objects.filter(({ verdict }) => verdict === "invalid");
  const errors = new Map<string | undefined, Problem | undefined>(
    refused.map(({ name, plan: { problems } }) => [name, problems.find(({ severity }) => severity === "error")]),
  );
  return new Map(
    asked.flatMap(({ manifest, alias, earlier }) => {
      const error = errors.get(alias);
      // A Secret that others fill in can be updated, though it could never be created.
      if (!error || errors.has(earlier)) return [];
      return [[manifest, { ...error, message: error.message.replaceAll(alias, manifest.object.metadata.name) }]];
    }),
  );
}
