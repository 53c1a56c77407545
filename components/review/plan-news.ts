import { equal } from "@/lib/manifest/json";
import type { Field, Plan } from "@/lib/plan/types";

export interface PlanNews {
  added: Field[];
  gone: Field[];
  /** As the later plan has them. */
  altered: Field[];
}

/** How what a later plan writes differs from what an earlier one did. Masked values always look the same. */
export function newsOf(earlier: Plan, later: Plan): PlanNews {
  const [before, after] = [writtenBy(earlier), writtenBy(later)];
  const isAltered = ({ path, observed, desired }: Field): boolean => {
    const old = before.get(path);
    return old !== undefined && !(equal(old.observed, observed) && equal(old.desired, desired));
  };
  return {
    added: [...after.values()].filter(({ path }) => !before.has(path)),
    gone: [...before.values()].filter(({ path }) => !after.has(path)),
    altered: [...after.values()].filter(isAltered),
  };
}

function writtenBy({ fields }: Plan): Map<string, Field> {
  const written = fields.filter((field) => field.triggers || field.class === "ride-along");
  return new Map(written.map((field) => [field.path, field]));
}
