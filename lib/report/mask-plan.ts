import { ObjectMask, ROOT, type Replace, type Site } from "../manifest/credential-mask";
import { maskText } from "../manifest/credential-text";
import { parsePath, printPath, type FieldPath, type Step } from "../manifest/field-path";
import { equal, get, isObject, objectOf, type Json } from "../manifest/json";
import { keyText } from "../manifest/json-text";
import { keysOfPointer, type PatchOperation } from "../manifest/patch";
import { remembering } from "../manifest/remembering";
import { MASKED, MASKED_CHANGED, withoutValues } from "../manifest/secret";
import type { Field, Plan } from "../plan/types";
import { summarise } from "./summary";

const MOST_MESSAGES = 1000;
const SIDES = ["observed", "desired", "predicted"] as const;
type Side = (typeof SIDES)[number];

/**
 * A plan as it may leave for people who are not signed in: with no credential, in whatever kind of object. One that
 * differs from the live one reads `<masked, changed>`. Whatever else is shown of the plan must be made from the result.
 */
export function maskPlan(plan: Plan): Plan {
  const masking = new Masking(plan);
  const path = (text: string): string => masking.path(text);
  const { message } = masking;
  return {
    verdict: plan.verdict,
    verified: plan.verified,
    fields: plan.fields.map((field) => masking.field(field)),
    impacts: plan.impacts.map((one) => ({ ...one, message: message(one.message), paths: one.paths.map(path) })),
    problems: plan.problems.map((one) => ({
      ...one,
      message: message(one.message),
      ...(one.path !== undefined && { path: path(one.path) }),
    })),
    patch: plan.patch.map((operation) => masking.operation(operation)),
    ...masking.objects,
    ...(plan.replaces && { replaces: maskPlan(plan.replaces) }),
  };
}

/** `maskPlan`, for what has a plan and its summary. A summary may cut a value short, so it is made anew. */
export function maskSummarised<Item extends { plan: Plan; summary: string }>(item: Item): Item {
  const plan = maskPlan(item.plan);
  const summary = summarise(plan);
  return { ...item, plan, summary: summary === summarise(item.plan) ? maskText(item.summary) : summary };
}

/** Only a whole object shows what a value is, so fields, patch and messages follow what was masked in the objects. */
class Masking {
  readonly objects: Pick<Plan, Side> = { observed: null, desired: null, predicted: null };
  readonly #passwords: Set<string>;
  readonly #credentials = new Set<string>();
  /** By a field's name and its value. */
  readonly #masked = new Map<string, string>();
  readonly #positions = new Map<Json[], Map<string, Map<string, number>>>();
  #scrub: ((text: string) => string) | undefined;

  constructor(private readonly plan: Plan) {
    this.#passwords = new Set(plan.passwords);
    const live = new Map<string, string>();
    for (const side of SIDES) {
      const counts = new Map<string, number>();
      const replace: Replace = (credential, place) => {
        counts.set(place, (counts.get(place) ?? 0) + 1);
        const key = `${counts.get(place) ?? 0} ${place}`;
        this.#credentials.add(credential);
        if (side === "observed") live.set(key, credential);
        return plan.observed === null || live.get(key) === credential ? MASKED : MASKED_CHANGED;
      };
      const mask = new ObjectMask(this.#passwords, replace, ({ name }, original, masked) =>
        this.#masked.set(`${name}\0${original}`, masked),
      );
      this.objects[side] = plan[side] && (mask.mask(plan[side]) as Plan[Side]);
    }
  }

  field(field: Field): Field {
    const masked = { ...field, path: this.path(field.path), reason: this.message(field.reason) };
    if (field.observedPath !== undefined) masked.observedPath = this.path(field.observedPath);
    for (const side of SIDES) {
      const value = field[side];
      if (value === undefined) continue;
      const path = parsePath(side === "observed" ? (field.observedPath ?? field.path) : field.path);
      const isChanged = this.plan.observed !== null && !equal(value, field.observed);
      masked[side] = this.#found(side, path, value) ?? this.#alone(path, value, isChanged);
    }
    return masked;
  }

  operation(operation: PatchOperation): PatchOperation {
    if (operation.op === "remove") return operation;
    const { op, value } = operation;
    const path = keysOfPointer(operation.path).map((field) => ({ field }));
    const sides: Side[] = op === "test" ? ["observed"] : ["predicted", "desired"];
    const found = sides.map((side) => this.#found(side, path, value)).find((one) => one !== undefined);
    const named = path.filter(({ field }) => !/^(\d+|-)$/.test(field));
    return { ...operation, value: found ?? this.#alone(named, value, op !== "test") };
  }

  /** A path names an item by its key, or by its whole value. */
  path(text: string): string {
    if (!text.includes("=")) return text;
    let list = "";
    const shown = (name: string, value: string): string => this.#masked.get(`${name}\0${value}`) ?? maskText(value);
    const steps = parsePath(text).map((step): Step => {
      if ("field" in step) list = step.field;
      if ("value" in step) return { value: shown(list, step.value) };
      if (!("key" in step)) return step;
      return { key: Object.fromEntries(Object.entries(step.key).map(([name, value]) => [name, shown(name, value)])) };
    });
    return printPath(steps);
  }

  /** Most fields give one of a few reasons. */
  readonly message = remembering(MOST_MESSAGES, (text) => this.#message(text));

  #message(text: string): string {
    this.#scrub ??= withoutValues([...this.#credentials]);
    // A long message was cut in its middle, perhaps through a credential.
    const words = this.#credentials.size > 0 && text.includes("…") ? text.split(" ") : [text];
    const whole = words.length > 1 ? words.map((word) => (word.includes("…") ? "…" : word)).join(" ") : text;
    return maskText(this.#scrub(whole));
  }

  /** What became of `value`, if one of the objects has it at `path`. */
  #found(side: Side, path: FieldPath, value: Json): Json | undefined {
    let [original, masked]: (Json | undefined)[] = [this.plan[side], this.objects[side]];
    for (const step of path) {
      if (Array.isArray(original) && Array.isArray(masked)) {
        const position = this.#positionOf(original, step);
        [original, masked] = [original[position], masked[position]];
      } else if ("field" in step) [original, masked] = [get(original, step.field), get(masked, step.field)];
      else return undefined;
    }
    return equal(original, value) ? masked : undefined;
  }

  /** Without the schema, an item that leaves a key to its default is not found. */
  #positionOf(items: Json[], step: Step): number {
    if ("index" in step) return step.index;
    if ("field" in step) return Number(step.field);
    const names = "key" in step ? Object.keys(step.key) : [];
    const indexes = this.#positions.get(items) ?? new Map<string, Map<string, number>>();
    const identify = (item: Json): string =>
      "key" in step ? names.map((name) => keyText(get(item, name) ?? null)).join("\0") : keyText(item);
    const index = indexes.get(names.join()) ?? new Map(items.map((item, position) => [identify(item), position]));
    this.#positions.set(items, indexes.set(names.join(), index));
    return index.get("key" in step ? Object.values(step.key).join("\0") : step.value) ?? -1;
  }

  /** For a value that no object has in that place: by what its path says, and by what was masked under its name. */
  #alone(path: FieldPath, value: Json, isChanged: boolean): Json {
    const mask = new ObjectMask(this.#passwords, () => (isChanged ? MASKED_CHANGED : MASKED));
    let [site, holder]: [Site, Record<string, string>] = [ROOT, {}];
    for (const step of path) {
      if ("field" in step) site = mask.siteOf(site, holder, step.field);
      holder = "key" in step ? step.key : {};
    }
    return mask.mask(this.#known(site.name, value), site);
  }

  #known(name: string, value: Json): Json {
    if (Array.isArray(value)) return value.map((item) => this.#known(name, item));
    if (isObject(value)) return objectOf(Object.entries(value).map(([key, child]) => [key, this.#known(key, child)]));
    return this.#masked.get(`${name}\0${String(value)}`) ?? value;
  }
}
