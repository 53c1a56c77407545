import { closest } from "fastest-levenshtein";
import type { KubeObject } from "../../manifest/identity";
import { entriesAt, type Json } from "../../manifest/json";
import { triggers, type Difference } from "../difference";
import { fieldsPath, isWithin, printPath, type FieldPath } from "../field-path";
import { itemStep } from "../item-step";
import type { Proposal } from "../judge/judgement";
import { NOT_CHECKED, type Doubt, type Problem } from "../plan";
import type { Shape } from "../shape";

const SELECTOR = fieldsPath("spec", "selector");

/** Says that no dry run was had, and what one would most likely have refused. */
export function unverifiedWarnings(proposal: Proposal, doubt: Doubt, desired: KubeObject, shape: Shape): Problem[] {
  const hasFixedSelector = /^(apps|batch)\//.test(desired.apiVersion);
  const isFixed = ({ frozen = false, observed, path }: Difference): boolean =>
    (frozen && observed !== undefined) || (hasFixedSelector && isWithin(path, SELECTOR));
  const fixed = proposal.verdict === "update" ? proposal.differences.filter(triggers).filter(isFixed) : [];
  // A CRD that is about to be applied may declare more than the schema at hand.
  const mayChange = doubt.cause === "prerequisite" && shape.type === null;
  return [
    { severity: "warning", message: NOT_CHECKED + doubt.message },
    ...fixed.map(({ path }) => warning(path, "cannot change in place, so this will probably need a recreate.")),
    ...(mayChange ? [] : undeclared(desired, shape, [])),
  ];
}

function undeclared(value: Json, shape: Shape, path: FieldPath): Problem[] {
  if (shape.form === "open") return [];
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      undeclared(item, shape.item(), [...path, itemStep(shape, item) ?? { index }]),
    );
  }
  return entriesAt(value).flatMap(([field, child]) => {
    const here = [...path, { field }];
    if (shape.declares(field) || shape.takesAnyField) return undeclared(child, shape.field(field), here);
    const hint = shape.fieldNames.length > 0 ? ` Did you mean ${closest(field, shape.fieldNames)}?` : "";
    return [warning(here, `is not in the schema, so the API server will refuse it.${hint}`)];
  });
}

function warning(path: FieldPath, text: string): Problem {
  return { severity: "warning", message: `${printPath(path)} ${text}`, path: printPath(path) };
}
