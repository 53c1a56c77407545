import { identityOf, refOf, type KubeObject } from "../manifest/identity";
import { objectOf } from "../manifest/json";
import { canonicalJson } from "../manifest/json-text";
import type { Difference } from "./difference";
import { printPath } from "./field-path";
import type { Proposal } from "./judge/judgement";
import type { Terms } from "./plan";

/** `stated` is the manifest, cleaned without a schema, so that the terms hold when its CRD arrives. */
export function termsOf(proposal: Proposal, stated: KubeObject, observed: KubeObject | null): Terms {
  const { verdict, differences, sideEffects } = proposal;
  const fields = verdict === "create" ? [] : differences.filter(({ written }) => written).map(termOf);
  return {
    subject: canonicalJson([identityOf(refOf(stated)), observed?.metadata.uid ?? null, verdict]),
    writes: verdict === "update" ? fields : [canonicalJson(stated), ...fields],
    sideEffects: sideEffects.map(printPath),
  };
}

function termOf({ path, observed, desired, position }: Difference): string {
  return canonicalJson(objectOf(Object.entries({ path: printPath(path), observed, desired, position })));
}
