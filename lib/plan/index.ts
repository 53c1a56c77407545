// The way into the planner. Pages import types.ts instead, since this brings crypto and the bundled schemas.

// Plans: with the API server's answers, without them, of a delete, and of an object that is not compared at all.
export { planObject, type Detail, type PlanInput } from "./plan-object";
export { compareObjects, planLocally, planOffline, type LocalInput } from "./local-plan";
export { appliedPartOf, planApplied } from "./plan-applied";
export { planHook } from "./plan-hook";
export { planDeletion } from "./plan-deletion";
export type { Contents, WantedObject } from "./impacts/deletion";
export { barePlan } from "./shown-plan";
export { generatedNamesIn, planReplacement, stemOf } from "./generated-names";

// Who wrote to an object, where no table knows the name.
export { newWritersOf, type NewWriter } from "./new-writers";
export { likelyIntentOf, likelyManagerOf } from "./likely-intent";
export type { MarkedWriters } from "../kinds/managers";

// A write at the gate, which has an old and a new object and no manifest.
export { compareWrite, stableRefOf, subjectOf, type Compared, type GatedWrite } from "./compare-write";
export { generatedName } from "./allocated";
export type { Difference } from "./difference";
export { keptRequest } from "./kept-values";

// What an approval is bound to.
export { digestOf, writesNothingMore, type Digest } from "./digest";

// A kind's schema, and reading an object by it.
export { bundledShape } from "./bundled-shape";
export { ANY_KIND, shapeOfKind, type Shape } from "./shape";
export { withoutUnknownFields } from "./unknown-fields";
export { withValue } from "./locate";
export { claimsBelow, claimsOf, type Claim } from "./ownership";
export { counterpartIn, withStandingValues } from "./standing-values";

// What a manifest says of whether, and when, it may be written or deleted.
export { waveOf, whyKept, whyShared, whySkipped } from "./conventions";
export { hasSealedName, isUnidentified, mayStandFor, whyOnlyStandsIn } from "./stand-ins";

// Who deploys an object, and giving its fields back after a write.
export { deployerOf, handBackPatch, helmAsDeployer, withMarks, type Deployer } from "./hand-back";
