import { expect, test } from "vitest";
import { shareFields } from "./tracked-object";

const objectWith = (fields) =>
  JSON.parse(`{"metadata": {"name": "a", "managedFields": [{"manager": "helm", "fieldsV1": ${fields}}, {}, null]}}`);
const fieldsOf = (object) => object.metadata.managedFields[0].fieldsV1;

test("objects that are owned alike hold one copy of their fields, and no object's value changes", () => {
  const texts = ['{"f:data": {"f:a": {}}}', '{"f:data": {"f:a": {}}}', '{"f:data": {"__proto__": {}}}'];
  const objects = texts.map(objectWith);
  objects.forEach(shareFields);
  expect(fieldsOf(objects[0])).toBe(fieldsOf(objects[1]));
  expect(JSON.stringify(objects)).toBe(JSON.stringify(texts.map(objectWith)));
});

test("fields that are very long are not kept for others", () => {
  const objects = [0, 1].map(() => objectWith(`{"f:${"a".repeat(10_000)}": {}}`));
  objects.forEach(shareFields);
  expect(fieldsOf(objects[0])).not.toBe(fieldsOf(objects[1]));
});
