import { describeRef } from "../manifest/identity";
import { isDrift, type Plan } from "../plan/types";
import { worstImpact } from "../report/group-changes";
import { withoutValues } from "../report/without-values";
import type { Subject } from "../store/matters";
import { plansOfObjects, type PlannedObject } from "../store/notifications";
import type { Reader } from "../store/store";
import { shorten } from "../text/wording";
import type { NamedObject, Notice } from "./notice";

const MOST_OBJECTS = 3;
const MOST_FIELDS = 3;
const LONGEST_NAME = 200;

export type Particulars = Pick<Notice, "objects" | "objectCount" | "worstImpact">;

/** Names the few objects with the gravest impacts. */
export async function particularsOf(reader: Reader, subjects: readonly Subject[]): Promise<Particulars> {
  const drifted = new Set(subjects.filter((subject) => subject.isDrift).map(({ id }) => id));
  let first: { named: NamedObject; gravity: number }[] = [];
  for await (const objects of plansOfObjects(
    reader,
    subjects.map(({ id }) => id),
  )) {
    const ranked = objects.map((object) => {
      const worst = worstImpact(object.plan.impacts);
      const named = { ...nameOf(object, drifted.has(object.id)), impact: worst?.message ?? null };
      return { named, gravity: worst?.gravity ?? 0 };
    });
    first = [...first, ...ranked]
      .sort((a, b) => b.gravity - a.gravity || (a.named.object < b.named.object ? -1 : 1))
      .slice(0, MOST_OBJECTS);
  }
  const objects = first.map(({ named }) => named);
  return { objects, objectCount: subjects.length, worstImpact: objects[0]?.impact ?? null };
}

function nameOf({ ref, requester, plan }: PlannedObject, isAboutDrift: boolean): Omit<NamedObject, "impact"> {
  const fields = fieldsIn(plan, isAboutDrift);
  const paths = [...new Set(fields.map(({ path }) => shorten(withoutValues(path), LONGEST_NAME)))];
  // The manager of a field that a release changes is only whoever wrote the old value.
  const writers = requester === null ? fields.filter(isDrift).flatMap(({ manager }) => manager ?? []) : [requester];
  return {
    object: shorten(describeRef(ref), LONGEST_NAME),
    verdict: plan.verdict,
    fields: paths.slice(0, MOST_FIELDS),
    fieldCount: paths.length,
    writers: [...new Set(writers)].slice(0, MOST_FIELDS),
  };
}

function fieldsIn({ verdict, fields }: Plan, isAboutDrift: boolean): Plan["fields"] {
  if (verdict === "create") return [];
  const drifted = isAboutDrift ? fields.filter(isDrift) : [];
  return drifted.length > 0 ? drifted : fields.filter(({ triggers }) => triggers);
}
