import type { Field, Plan, Verdict } from "@/lib/plan/types";

const TRIGGERS: Partial<Record<Verdict, string>> = {
  create: "Will be created",
  recreate: "Also changes",
  invalid: "Would trigger an update",
};

export interface FieldGroup {
  title: string;
  members: Field[];
}

/** A plan's fields in reading order, under their headings. With `unwritten`, those promise no write. */
export function fieldGroupsOf({ fields, verdict }: Plan, unwritten = false): FieldGroup[] {
  const triggering = fields.filter((field) => field.triggers);
  const forces = (field: Field): boolean => verdict === "recreate" && field.class === "immutable";
  // An approval writes these too, so they must not be lost among the differences that stay.
  const rides = (field: Field): boolean => field.class === "ride-along" && triggering.length > 0;
  const isDrift = (field: Field): number => Number(field.class === "drifted");
  return [
    { title: "Forces a recreate", members: triggering.filter(forces) },
    {
      title:
        unwritten && verdict === "create" ? "Missing from the cluster" : (TRIGGERS[verdict] ?? "Triggers an update"),
      // What would undo someone's work leads.
      members: triggering.filter((field) => !forces(field)).sort((a, b) => isDrift(b) - isDrift(a)),
    },
    { title: "Rides along", members: fields.filter(rides) },
    { title: "Does not trigger", members: fields.filter((field) => !field.triggers && !rides(field)) },
  ].filter(({ members }) => members.length > 0);
}
