import type { KeptValue } from "../../kinds/kept";
import { isWithin, type FieldPath, type Step } from "../../manifest/field-path";
import type { KubeObject } from "../../manifest/identity";
import { equal, isEmpty, type Json } from "../../manifest/json";
import { advance, isUnder, scopeBelow, type Awaited, type Move, type RuleScope } from "../../rules/scope";
import type { Difference } from "../difference";
import type { History } from "../history";
import { claimsBelow, type Claim } from "../ownership";
import { isUnstoredZero, type Shape } from "../shape";
import type { StatedValues } from "../stated-values";

/** What holds for a whole merge. */
export interface Context {
  desired: KubeObject;
  observed: KubeObject;
  isBuiltIn: boolean;
  /** Whether desired is already defaulted. No default, kept value or owner then excuses a difference. */
  verbatim: boolean;
  /** Where `earlier` comes from. */
  history: History | null;
  /** Reads the last-applied annotation, if the object has one. */
  lastAppliedAt: ((path: FieldPath) => Json | undefined) | null;
  /** Why drift is no reason to write, if the object says so. */
  whyDriftStays: string | null;
  /** Whether a section that the manifest dropped takes along what others added to it, whatever its schema allows. */
  dropsSections: boolean;
  /** Whether a field that nobody owns is taken to be ours. */
  removesUnowned: boolean;
  /** Whether stale derived defaults are left for the server to derive again. */
  rederives: boolean;
  /** Places whose value the server invents on every write. */
  unstable: readonly FieldPath[];
  stated: StatedValues;
  merge: (site: Site) => Merged;
}

/** What the server would put here if the field were left out. */
export interface Implied {
  /** Given the manifest's other fields. */
  fresh: Json | undefined;
  /** Given the live object's other fields. */
  was: Json | undefined;
  /** Given the previous manifest's other fields, if it is derived. */
  earlier?: Json | undefined;
  derived: boolean;
  /** Whether the keys of a map are filled in even when the manifest has others. */
  fillsKeys: boolean;
}

/** One place in the objects that are being merged, with all that is known about it. */
export interface Site {
  context: Context;
  parent: Site | null;
  path: FieldPath;
  observedPath: FieldPath;
  shape: Shape;
  desired: Json | undefined;
  observed: Json | undefined;
  /** What the previous manifest had here. */
  earlier: Json | undefined;
  /** What the server made of desired here, in each of its answers. */
  witnesses: readonly (Json | undefined)[];
  /** The server turns desired into observed, here or above. */
  excused: boolean;
  /** Inside a value that must equal desired, whoever wrote it. */
  whole: boolean;
  /** Inside a value that is one to its owners, so that they do not tell who wrote which part. */
  inAtomic: boolean;
  frozen: boolean;
  claims: readonly Claim[];
  rules: RuleScope;
  kept: readonly Awaited<KeptValue>[];
  implied?: Implied;
  /** Why the manifest's choice of another member of a union excludes this one. */
  unselected?: string;
}

export interface Merged {
  /** The candidate's value. */
  value: Json | undefined;
  differences: Difference[];
  /** Something here is someone else's, so a parent that the manifest dropped cannot go whole. */
  held: boolean;
}

/** Whose side wins at one place. A rule or the API server may still overrule a write. */
export type Ruling =
  { kind: "write"; reason?: string } | { kind: "stay"; class: "foreign" | "equivalent"; reason: string };

export const WRITE: Ruling = { kind: "write" };

export function stays(fieldClass: "foreign" | "equivalent", reason: string): Ruling {
  return { kind: "stay", class: fieldClass, reason };
}

export type Child = Pick<
  Site,
  "shape" | "desired" | "observed" | "earlier" | "witnesses" | "implied" | "unselected"
> & {
  move: Move;
  /** The step on the observed side, if it is another. */
  observedStep?: Step;
  /** Whether the parent's owners own it. */
  ownedWithParent: boolean;
};

export function siteBelow(parent: Site, child: Child): Site {
  const { move, observedStep = move.step, shape, desired, observed, witnesses } = child;
  const path = [...parent.path, move.step];
  const isSamePlace = parent.observedPath === parent.path && observedStep === move.step;
  const isMasked = (part: Json): boolean => parent.context.stated.isMasked(path, part);
  const rules = scopeBelow(parent.rules, move.item === undefined ? move : { ...move, isMasked }, path.length, desired);
  return {
    context: parent.context,
    parent,
    path,
    observedPath: isSamePlace ? path : [...parent.observedPath, observedStep],
    shape,
    desired,
    observed,
    earlier: child.earlier,
    witnesses,
    excused: parent.excused || witnesses.some((witness) => equal(witness, observed)),
    whole: parent.whole || isUnder(rules, "exact", "if-set"),
    inAtomic: parent.inAtomic || child.ownedWithParent,
    frozen:
      parent.frozen || shape.forbidsChange() || ("field" in move.step && parent.shape.forbidsChange(move.step.field)),
    claims: claimsBelow(parent.claims, observedStep, child.ownedWithParent),
    rules,
    kept: advance(parent.kept, move),
    implied: child.implied,
    unselected: child.unselected,
  };
}

/** The field that a site is, or undefined for a list item and the root. */
export function fieldName(site: Site | null | undefined): string | undefined {
  const step = site?.path.at(-1);
  return step && "field" in step ? step.field : undefined;
}

export function isListItem(site: Site): boolean {
  return site.parent !== null && fieldName(site) === undefined;
}

export function isInAtomicList(site: Site): boolean {
  return site.path.some((step) => "index" in step);
}

export function isLabelsOrAnnotations(site: Site | null): boolean {
  return ["labels", "annotations"].includes(fieldName(site) ?? "") && fieldName(site?.parent) === "metadata";
}

export function emptyIsAbsent(site: Site): boolean {
  return isUnder(site.rules, "exact", "if-set");
}

/** Whether the manifest says nothing here, or something that comes to the same. */
export function isUnset(site: Site): boolean {
  const { desired, shape } = site;
  if (desired === undefined) return true;
  return !isListItem(site) && (isUnstoredZero(desired, shape) || (emptyIsAbsent(site) && isEmpty(desired)));
}

export function isUnstable(site: Site): boolean {
  return site.context.unstable.some((path) =>
    isWithin(site.desired === undefined ? site.observedPath : site.path, path),
  );
}
