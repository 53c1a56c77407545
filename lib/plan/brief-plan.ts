import type { Plan } from "./plan";

/**
 * Stands for the plan of an object that the local merge finds in sync. Most objects are, and nobody looks at them, so
 * their plans are written out only when asked for.
 */
export const BRIEF_PLAN: Plan = {
  verdict: "in-sync",
  verified: true,
  fields: [],
  impacts: [],
  problems: [
    {
      severity: "warning",
      message: "It was in sync when its plan was last stored. Its fields cannot be shown just now.",
    },
  ],
  patch: [],
  desired: null,
  observed: null,
  predicted: null,
};
