import { beforeAll, expect, test } from "vitest";
import { DEFAULTS } from "../../lib/kinds/defaults";
import { DERIVED } from "../../lib/kinds/derived";
import { MEANINGFUL_EMPTY_STRINGS, UNSET_ZEROS } from "../../lib/kinds/zero-values";
import { printPath } from "../../lib/manifest/field-path";
import { equal, isObject, omit } from "../../lib/manifest/json";
import { clean } from "../../lib/plan/clean";
import { triggers } from "../../lib/plan/difference";
import { merge } from "../../lib/plan/merge/merge";
import { isUnstoredZero } from "../../lib/plan/shape";
import { builtInKinds, structsIn, valueAt } from "../kinds/built-in";
import { collectEchoes, zeroOf } from "../kinds/echoes";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const distinct = (lines) => [...new Set(lines)].sort();
const holds = (value, part) =>
  isObject(part)
    ? isObject(value) && Object.keys(part).every((key) => holds(value[key], part[key]))
    : equal(value, part);
/** These are stored only while a sibling selects them. A dry run tells the planner so. */
const DROPPED_BY_CONTEXT = ["apiextensions.CustomResourceConversion.webhook", "core.ServiceSpec.sessionAffinityConfig"];
/** The time of a device's taint, which only drivers write. */
const INVENTED = ["resource.DeviceTaint.timeAdded"];
/** Only a later release, or a feature gate, gives these. */
const GATED = [
  ...["apps.RollingUpdateStatefulSetStrategy.maxUnavailable", "core.ImageVolumeSource.pullPolicy"],
  "admissionregistration.MutatingAdmissionPolicySpec.failurePolicy",
  "storage.CSIDriverSpec.preventPodSchedulingIfMissing",
];
let echoes;
/** Every field of every struct that was sent, with what came back there. */
let fields;

beforeAll(async () => {
  echoes = await collectEchoes(cluster, await builtInKinds(cluster.admin), await cluster.namespace("echo"));
  fields = echoes.flatMap(({ kind, sent, echo, final }) =>
    structsIn(sent, kind.shape).flatMap(({ value, shape, keys }) => {
      const parent = valueAt(echo, keys);
      const surroundings = { parent, desiredParent: value, root: echo };
      const names = parent && keys[0] !== "status" ? shape.fieldNames : [];
      return names.map((name) => ({
        shape: shape.field(name),
        sent: value[name],
        echo: parent[name],
        surroundings,
        final,
      }));
    }),
  );
});

/** Rows whose zero the server drops or replaces, and rows whose zero it keeps apart from no value. */
function zeros(isZero) {
  const rowsOf = (matches) => new Set(fields.filter(matches).map(({ shape }) => shape.row));
  const stays = ({ sent, echo }) => (isObject(sent) ? isObject(echo) : equal(sent, echo));
  const lost = rowsOf((field) => isZero(field) && !stays(field));
  // A list that is printed as null when absent is echoed as `[]`, but storage keeps no difference.
  const isFilled = ({ shape, echo }) =>
    (shape.form === "list" && echo === null) || stays({ sent: zeroOf(shape), echo });
  const filled = rowsOf((field) => field.sent === undefined && field.echo !== undefined && isFilled(field));
  const kept = [...rowsOf((field) => isZero(field) && stays(field))].filter(
    (row) => !lost.has(row) && !filled.has(row),
  );
  return { lost: distinct(lost), kept: distinct(kept) };
}

test("UNSET_ZEROS lists exactly the numbers and flags whose zero is not stored", () => {
  expect(distinct(UNSET_ZEROS)).toEqual(zeros(({ sent }) => sent === 0 || sent === false).lost);
});

test("MEANINGFUL_EMPTY_STRINGS lists exactly the strings that are stored when empty", () => {
  expect(distinct(MEANINGFUL_EMPTY_STRINGS)).toEqual(zeros(({ sent }) => sent === "").kept);
});

test("an empty list, map or struct counts as unset exactly where the server cannot tell it from none", () => {
  const isBare = ({ sent }) => equal(sent, []) || equal(sent, {});
  const { lost, kept } = zeros(isBare);
  const unset = new Set(
    fields.filter((f) => isBare(f) && isUnstoredZero(f.sent, f.shape)).map(({ shape }) => shape.row),
  );
  expect(lost.length).toBeGreaterThan(100);
  expect({
    lost: lost.filter((row) => !unset.has(row) && !DROPPED_BY_CONTEXT.includes(row)),
    kept: kept.filter((row) => unset.has(row)),
  }).toEqual({ lost: [], kept: [] });
});

test("the tables explain all that the server fills in", () => {
  const unexplained = new Map();
  for (const { kind, sent, echo, final } of echoes) {
    const filled = structuredClone(sent);
    // Generated objects lack fields that no valid manifest can, so those are taken from the echo.
    for (const { value, shape, keys } of final ? [] : structsIn(filled, kind.shape)) {
      const required = [...(shape.schema.required ?? []), "spec"];
      for (const name of shape.fieldNames) {
        const isTaken = required.includes(name) && value[name] === undefined;
        if (!isTaken && ![...DROPPED_BY_CONTEXT, ...INVENTED].includes(shape.field(name).row)) continue;
        const echoed = valueAt(echo, [...keys, name]);
        if (echoed === undefined || echoed === null) delete value[name];
        else value[name] = echoed;
      }
    }
    const desired = clean(filled, kind.shape, []).object;
    const { differences } = merge({ desired, observed: echo, shape: kind.shape, removeUnowned: true });
    for (const { path, desired, observed } of differences.filter(triggers)) {
      const change = `${JSON.stringify(desired)} became ${JSON.stringify(observed)}`;
      unexplained.set(`${printPath(path.slice(-2))} ${change}`, `${kind.kind} ${printPath(path)}: ${change}`);
    }
  }
  expect([...unexplained.values()]).toEqual([]);
});

test("the server gives each default that the tables claim, and no other in its place", () => {
  const table = omit({ ...DEFAULTS, ...DERIVED }, GATED);
  const claims = fields
    .filter(({ shape, sent }) => sent === undefined && shape.row in table)
    .map((field) => {
      const listed = table[field.shape.row];
      return { ...field, claimed: typeof listed === "function" ? listed(field.surroundings) : listed };
    })
    .filter(({ claimed }) => claimed !== undefined);
  const proven = new Set(claims.filter(({ echo, claimed }) => holds(echo, claimed)).map(({ shape }) => shape.row));
  // Some defaults come after admission, so only an accepted object shows that one is not given.
  const wrong = claims.filter(({ echo, claimed, final }) => !holds(echo, claimed) && (final || echo !== undefined));
  expect({
    unproven: Object.keys(table).filter((row) => !proven.has(row)),
    wrong: distinct(
      wrong.map(({ shape, echo, surroundings }) => `${surroundings.root.kind} ${shape.row}: ${JSON.stringify(echo)}`),
    ),
  }).toEqual({ unproven: [], wrong: [] });
});
