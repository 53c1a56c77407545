// The way into the planner. Pages import types.ts instead, since this brings crypto and the bundled schemas.

export { bundledShape } from "./bundled-shape";
export { clean } from "./clean";
export { conventionFor, waveOf, whyKept, whySkipped } from "./conventions";
export { triggers, type Difference } from "./difference";
export { digestOf, writesNothingMore, type Digest } from "./digest";
export { counterpartIn } from "./drawn-place";
export type { Contents, WantedObject } from "./impacts/deletion";
export { impactsOf } from "./impacts/impacts";
export { compareObjects, planLocally, planOffline, type LocalInput } from "./local-plan";
export { itemStep, valueAt, withValue } from "./locate";
export { merge } from "./merge/merge";
export { claimsBelow, claimsOf, type Claim } from "./ownership";
export { whyShared } from "./partial";
export { planDeletion } from "./plan-deletion";
export { planObject, type Detail, type PlanInput } from "./plan-object";
export { describeRival, withoutRivals } from "./rival";
export { ANY_KIND, shapeOfKind, type Shape } from "./shape";
export { barePlan, shownPlan } from "./shown-plan";
export { hasSealedName, isUnidentified, mayStandFor } from "./stand-ins";
