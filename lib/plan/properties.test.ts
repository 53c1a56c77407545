import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { describe, expect, test } from "vitest";
import { contentOf } from "../manifest/bookkeeping";
import { parsePath, printPath } from "../manifest/field-path";
import { printJson } from "../manifest/json-text";
import { patchBetween } from "../manifest/patch";
import { bundledShape } from "./bundled-shape";
import { digestOf } from "./digest";
import { merge } from "./merge/merge";
import { claimsOf } from "./ownership";
import { planObject } from "./plan-object";

fc.configureGlobal({ seed: 20_261_225, numRuns: 300 });

const OFFLINE = { kind: "unavailable", doubt: { cause: "outage", message: "No server." } };

function plan(input, answer = () => OFFLINE) {
  const asking = planObject({ shape: bundledShape(input.desired), ...input });
  let step = asking.next();
  while (!step.done) step = asking.next(answer(step.value));
  return step.value;
}

const applied = (object, patch) => jsonPatch.applyPatch(object, structuredClone(patch), true, false).newDocument;

// Few names and values, so that two generated objects overlap.
const word = fc.constantFrom("a", "b", "c", "x.y", "p/q", "~", "");
const name = fc.constantFrom("a", "b", "c", "d");
const plain = (arbitrary) => arbitrary.map((value) => JSON.parse(JSON.stringify(value)));
const partial = (fields, requiredKeys = []) => plain(fc.record(fields, { requiredKeys }));
const keyed = (item, key) => fc.uniqueArray(item, { selector: (value) => value[key], maxLength: 3 });
const strings = plain(fc.dictionary(name, word, { maxKeys: 3 }));

const { tree } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    word,
    fc.nat(2),
    fc.constantFrom(true, null),
    fc.array(tie("value"), { maxLength: 4 }),
    tie("tree"),
  ),
  tree: fc.dictionary(word, tie("value"), { maxKeys: 3 }),
}));

const container = partial(
  {
    name,
    image: fc.constantFrom("web", "web:1", "web:latest"),
    imagePullPolicy: fc.constantFrom("Always", "IfNotPresent"),
    args: fc.array(word, { maxLength: 4 }),
    env: fc.array(partial({ name, value: word }, ["name"]), { maxLength: 3 }),
    ports: keyed(partial({ containerPort: fc.constantFrom(80, 81), name }, ["containerPort"]), "containerPort"),
    resources: partial({ limits: partial({ cpu: fc.constantFrom("1", "1000m", 2) }) }),
    readinessProbe: partial(
      { tcpSocket: partial({ port: fc.constant(80) }, ["port"]), periodSeconds: fc.constantFrom(5, 10) },
      ["tcpSocket"],
    ),
  },
  ["name"],
);
const pod = partial(
  {
    containers: keyed(container, "name"),
    nodeSelector: strings,
    tolerations: fc.array(partial({ key: name, value: word }), { maxLength: 3 }),
    serviceAccountName: name,
  },
  ["containers"],
);

const kindOf = (apiVersion, kind, spec) =>
  fc.tuple(partial({ labels: strings, finalizers: fc.uniqueArray(name) }), spec).map(([metadata, body]) => ({
    apiVersion,
    kind,
    metadata: { name: "it", namespace: "here", ...metadata },
    spec: body,
  }));
const KINDS = [
  kindOf("example.com/v1", "Open", plain(tree)),
  kindOf(
    "apps/v1",
    "Deployment",
    partial({ replicas: fc.nat(2), template: partial({ spec: pod }, ["spec"]) }, ["template"]),
  ),
];
const twoOfAKind = fc.oneof(...KINDS.map((kind) => fc.tuple(kind, kind)));

/** The `fieldsV1` that a create of `value` earns. */
function fieldsOf(value, shape) {
  const below = (entries) => Object.fromEntries([[".", {}], ...entries]);
  if (typeof value !== "object" || value === null || shape.atomic) return {};
  if (!Array.isArray(value)) {
    return below(Object.entries(value).map(([key, child]) => [`f:${key}`, fieldsOf(child, shape.field(key))]));
  }
  if (shape.form !== "list") return {};
  const keyOf = (item) =>
    Object.fromEntries(shape.listKeys.map((key) => [key, item[key] ?? shape.item().field(key).default]));
  const element = (item) => (shape.listKeys.length > 0 ? `k:${printJson(keyOf(item))}` : `v:${printJson(item)}`);
  return below(value.map((item) => [element(item), fieldsOf(item, shape.item())]));
}

/** `object` as the cluster would hold it, had Helm created it. */
function installed(object, others = [], manager = "helm") {
  const entry = { manager, operation: "Update", fieldsV1: fieldsOf(contentOf(object), bundledShape(object)) };
  return { ...object, metadata: { ...object.metadata, uid: "1", managedFields: [entry, ...others] } };
}

function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .toReversed()
      .map(([key, child]) => [key, reversed(child)]),
  );
}

describe("for any two versions of an object", () => {
  const forAny = (check) => fc.assert(fc.property(twoOfAKind, ([old, desired]) => void check(old, desired)));

  test("planning does not mutate its input", () => {
    forAny((old, desired) => {
      const input = { desired, observed: installed(old), previous: old };
      const copy = structuredClone(input);
      plan(frozen(input));
      expect(input).toEqual(copy);
    });
  });

  test("the patch applied to observed gives the candidate", () => {
    forAny((old, desired) => {
      const observed = installed(old);
      const { candidate } = merge({ desired, observed, shape: bundledShape(desired), claims: claimsOf(observed, []) });
      expect(contentOf(applied(observed, patchBetween(contentOf(observed), candidate)))).toEqual(candidate);
    });
  });

  test("a second plan after applying is in sync", () => {
    forAny((old, desired) => {
      const observed = installed(applied(old, plan({ desired, observed: installed(old) }).plan.patch));
      const second = plan({ desired, observed, previous: desired }).plan;
      expect(second.fields.filter((field) => field.triggers)).toEqual([]);
      expect(second.verdict).toBe("in-sync");
    });
  });

  test("key order, status and resourceVersion never change the digest", () => {
    const digest = ({ proposal }) => proposal && digestOf(proposal.terms, "key").digest;
    forAny((old, desired) => {
      const observed = installed(old);
      const churned = { ...observed, metadata: { ...observed.metadata, resourceVersion: "9" }, status: { ready: 1 } };
      expect(digest(plan({ desired: reversed(desired), observed: reversed(churned) }))).toBe(
        digest(plan({ desired, observed })),
      );
    });
  });

  test("foreign fields survive, and are outside the digest", () => {
    const fieldsV1 = { "f:metadata": { "f:labels": { "f:theirs": {} } }, "f:spec": { "f:paused": {} } };
    forAny((old, desired) => {
      const withForeign = (value) => {
        const { metadata, spec, ...rest } = installed(old, [{ manager: "other", operation: "Update", fieldsV1 }]);
        const labels = { ...metadata.labels, theirs: value };
        return { ...rest, metadata: { ...metadata, labels }, spec: { ...spec, paused: true } };
      };
      const [first, second] = ["1", "2"].map((value) => plan({ desired, observed: withForeign(value) }));
      expect(applied(withForeign("1"), first.plan.patch)).toMatchObject({
        metadata: { labels: { theirs: "1" } },
        spec: { paused: true },
      });
      expect(second.proposal?.terms).toEqual(first.proposal?.terms);
    });
  });
});

test("a custom resource that only we wrote ends up exactly as desired, and never shows drift", () => {
  fc.assert(
    fc.property(KINDS[0], KINDS[0], (old, desired) => {
      const { patch, fields } = plan({ desired, observed: installed(old, [], "driftgate"), previous: old }).plan;
      expect(applied(old, patch).spec).toEqual(desired.spec);
      expect(fields.filter((field) => field.class === "drifted")).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});

test("paths print and parse back", () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab1.*[]"=,\\ \n-é') });
  const step = fc.oneof(
    fc.record({ field: text }),
    fc.record({ index: fc.nat() }),
    fc.record({ value: text }),
    fc.record({ key: fc.dictionary(text.filter(Boolean), text, { minKeys: 1 }) }),
  );
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), (path) => void expect(parsePath(printPath(path))).toEqual(path)),
    { numRuns: 3000 },
  );
});

test("no Secret value appears in a plan, whatever the server answers", () => {
  const value = fc.tuple(fc.uuid(), fc.constantFrom("", "\n", '"', "<é>")).map(([id, tail]) => `v${id}${tail}`);
  const values = plain(fc.dictionary(name, value, { maxKeys: 3 }));
  const encoded = (data) => Object.fromEntries(Object.entries(data).map(([key, text]) => [key, btoa(encodeURI(text))]));
  const secret = (body, annotations) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "it", annotations },
    ...body,
  });

  fc.assert(
    fc.property(
      values,
      values,
      values,
      fc.constantFrom("stringData", "stringdata", "spec"),
      fc.nat(3),
      (live, data, text, field, how) => {
        const copy = {
          "kubectl.kubernetes.io/last-applied-configuration": printJson(secret({ stringData: live })),
          note: Object.values(encoded(live)).join(),
        };
        const observed = how === 3 ? null : installed(secret({ data: encoded(live) }, copy));
        const desired = JSON.parse(printJson(secret({ data: encoded(data), [field]: text })));
        const answer = (question) => {
          const message = printJson(printJson([question, observed?.data]));
          return [
            OFFLINE,
            { kind: "refused", code: 422, reason: "Invalid", message, causes: [{ field: "data", message }] },
            { kind: "unavailable", doubt: { cause: "outage", message } },
            { kind: "accepted", object: question.object, warnings: [message] },
          ][how];
        };
        const { plan: shown, doubt } = plan({ desired, observed }, answer);
        const output = printJson([shown, doubt]);
        for (const hidden of [live, data, text].flatMap(Object.values)) {
          expect(output).not.toContain(hidden.slice(0, 18));
          expect(output).not.toContain(btoa(hidden.slice(0, 18)));
        }
      },
    ),
  );
});
