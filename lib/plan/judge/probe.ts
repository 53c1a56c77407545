import { POOLED } from "../../kinds/allocated";
import { fieldsPath, printPath, type FieldPath } from "../../manifest/field-path";
import { groupKindOf, refOf, type KubeObject } from "../../manifest/identity";
import { equal, textAt, type Json } from "../../manifest/json";
import { parseJson, printJson } from "../../manifest/json-text";
import type { Difference } from "../difference";
import { valueAt, withValue } from "../locate";
import type { MergeInput } from "../merge/merge";
import type { Shape } from "../shape";
import type { Answer, Asking, Problem } from "../types";

/** Short enough to leave room under the tightest limit on names, a CronJob's 52 characters. */
const STEM_LENGTH = 36;
const SUFFIX = "-driftgate-probe";

/**
 * Asks what the server would make of `object` if `live` were not in the way: a dry-run create under another name,
 * without the node ports that `live` holds. The answer reads as if neither had been changed.
 */
export function* probe(object: KubeObject, live: KubeObject, shape: Shape): Asking<Answer> {
  const { name } = refOf(object);
  const alias = name.slice(0, STEM_LENGTH).replace(/\W+$/, "") + SUFFIX;
  const taken = reservedPorts(live, shape).map((path) => valueAt(live, path, shape));
  const held = reservedPorts(object, shape).filter((path) => taken.includes(valueAt(object, path, shape)));
  const released = held.reduce((sent, path) => withValue(sent, path, undefined, shape), object);

  const answer = yield { verb: "create", object: withValue(released, fieldsPath("metadata", "name"), alias, shape) };
  if (answer.kind === "unavailable") return answer;
  const renamed = parseJson(
    printJson(answer).replaceAll(printJson(alias).slice(1, -1), () => printJson(name).slice(1, -1)),
  ) as Answer;
  if (renamed.kind === "accepted" && renamed.object) {
    const restore = (made: KubeObject, path: FieldPath): KubeObject =>
      withValue(made, path, valueAt(object, path, shape), shape);
    return { ...renamed, object: held.reduce(restore, renamed.object) };
  }
  if (answer.kind !== "refused") return renamed;

  // The other name may be all that was wrong. The server looks for a namesake last, so that refusal is a pass.
  const underOwnName = yield { verb: "create", object: released };
  const passed = underOwnName.kind === "refused" && underOwnName.reason === "AlreadyExists";
  return passed ? { kind: "accepted", object: null, warnings: [] } : underOwnName;
}

function reservedPorts(object: KubeObject, shape: Shape): FieldPath[] {
  const pooled = POOLED[groupKindOf(object)];
  return pooled?.holdsPorts(object) ? pooled.ports(object).filter((path) => valueAt(object, path, shape)) : [];
}

/** Adds to a merge what a fresh create would look like, so that defaults and admission on create excuse a field. */
export function* withProbe(input: MergeInput, changes: readonly Difference[]): Asking<MergeInput> {
  const { desired, observed, shape } = input;
  const first = yield* probe(desired, observed, shape);
  if (first.kind !== "accepted" || !first.object) return input;

  const made = (object: Json, { desiredPath }: Difference): Json | undefined => valueAt(object, desiredPath, shape);
  const witness = first.object;
  const suspects = changes.filter(
    (difference) =>
      !difference.moved && isScalarField(difference) && isThirdValue(made(witness, difference), difference),
  );
  const second = suspects.length > 0 ? yield* probe(desired, observed, shape) : first;
  const unstable = suspects.filter(
    (suspect) => second.kind === "accepted" && !equal(made(second.object, suspect), made(witness, suspect)),
  );
  return { ...input, witnesses: [witness], unstable: unstable.map(({ path }) => path) };
}

export function isScalarField({ path, observed }: Difference): boolean {
  return observed !== undefined && typeof observed !== "object" && path.slice(-1).every((step) => "field" in step);
}

function isThirdValue(value: Json | undefined, { desired, observed }: Difference): boolean {
  return value !== undefined && !equal(value, desired) && !equal(value, observed);
}

/** Finds the addresses that an object asks for and another holds. A dry run does not notice them. */
export function* takenAddresses(object: KubeObject, shape: Shape): Asking<Problem[]> {
  const pooled = POOLED[groupKindOf(object)];
  if (!pooled) return [];
  const { namespace, name } = refOf(object);
  const problems: Problem[] = [];
  for (const address of new Set(pooled.addresses.flatMap((path) => valueAt(object, path, shape)))) {
    if (typeof address !== "string" || ["", pooled.noAddress].includes(address)) continue;
    const ref = { apiVersion: "networking.k8s.io/v1", kind: "IPAddress", namespace: null, name: address };
    const answer = yield { verb: "get", ref };
    if (answer.kind !== "accepted") continue;
    const holder = ["namespace", "name"].map((part) => textAt(answer.object, "spec", "parentRef", part)).join("/");
    if (holder === `${namespace ?? ""}/${name}`) continue;
    const message = `The address ${address} is held by the ${object.kind} ${holder}.`;
    problems.push({ severity: "error", message, path: printPath(pooled.addresses[0]) });
  }
  return problems;
}
