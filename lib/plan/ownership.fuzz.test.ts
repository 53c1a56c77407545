import fc from "fast-check";
import { expect, test } from "vitest";
import { damaged, forAll, INHERITED, json, mapOf, word } from "../../e2e/support/fuzz";
import { keyText, printJson } from "../manifest/json-text";
import { compareObjects } from "./local-plan";
import { claimsBelow, claimsOf, ownersOf } from "./ownership";

/** An element of fieldsV1, and the step that it stands for. */
const element = fc.oneof(
  word.map((field) => [`f:${field}`, { field }]),
  json.map((value) => [`v:${printJson(value)}`, { value: keyText(value) }]),
  mapOf(word, json, 1).map((key) => [
    `k:${printJson(key)}`,
    {
      key: Object.fromEntries(
        Object.entries(key)
          .map(([name, part]) => [name, keyText(part)])
          .reverse(),
      ),
    },
  ]),
);

test("a path that fieldsV1 spells out is found, and is owned at its end alone", () =>
  forAll(fc.array(element, { minLength: 1, maxLength: 4 }), (path) => {
    const fieldsV1 = path.reduceRight((below, [text]) => ({ [text]: below }), {});
    const metadata = { managedFields: [{ manager: "someone", operation: "Update", fieldsV1 }] };
    let claims = claimsOf({ apiVersion: "a/v1", kind: "A", metadata }, []);
    for (const [, step] of path) {
      expect(ownersOf(claims)).toEqual([]);
      claims = claimsBelow(claims, step, false);
    }
    expect(ownersOf(claims)).toMatchObject([{ manager: "someone" }]);
  }));

test("whatever a pasted object's managedFields hold, it is compared", () => {
  const texts = element.map(([text]) => text);
  const items = mapOf(fc.oneof(texts, damaged(texts), fc.constant('k:{"port":80,"protocol":"TCP"}')), json);
  const entry = fc.record({
    manager: fc.oneof(fc.constantFrom("kubectl", "helm", ...INHERITED), json),
    operation: fc.constantFrom("Apply", "Update", ...INHERITED),
    time: json,
    fieldsV1: fc.oneof(
      json,
      items.map((ports) => ({ "f:spec": { "f:ports": ports } })),
    ),
  });
  const service = (port, managedFields = []) => [
    { apiVersion: "v1", kind: "Service", metadata: { name: "a", managedFields }, spec: { ports: [{ port }] } },
  ];
  return forAll(fc.array(fc.oneof(entry, json), { maxLength: 3 }), (entries) => {
    const [plan] = compareObjects({ desired: service(81), observed: service(80, entries) });
    expect(plan.verdict).toBe("update");
  });
});

test("a name that objects inherit plans as any other name does, wherever it stands", () => {
  const places = [
    (name, value) => ({ apiVersion: "v1", kind: "ConfigMap", data: { [name]: value } }),
    (name, value) => ({ apiVersion: "v1", kind: "Secret", data: { [name]: btoa(value) } }),
    (name, value) => ({ apiVersion: "v1", kind: "Service", spec: { [name]: value, type: name } }),
    (name, value) => ({ apiVersion: "v1", kind: "Pod", spec: { containers: [{ name, image: value, [name]: value }] } }),
    (name, value) => ({ apiVersion: "apps/v1", kind: "Deployment", spec: { strategy: { type: name, [name]: value } } }),
    (name, value) => ({ apiVersion: "v1", kind: name, spec: { a: value } }),
    (name, value) => ({ apiVersion: `${name}/v1`, kind: "A", [name]: { [name]: [{ [name]: value }] } }),
  ];
  const planned = (place, name, from) => {
    const object = (key, value) => ({ ...place(key, value), metadata: { name: "a", labels: { [key]: value } } });
    const [plan] = compareObjects({ desired: [object(name, "2")], observed: from ? [object(name, from)] : [] });
    const { verdict, patch, fields } = plan;
    return printJson({ verdict, patch, fields: fields.map((field) => field.class) }).replaceAll(name, "NAME");
  };
  for (const place of places)
    for (const name of INHERITED)
      for (const from of [null, "1", "2"]) expect(planned(place, name, from)).toBe(planned(place, "ordinary", from));
});
