import { expect, test } from "vitest";
import { plan } from "../library/plan";
import { parseManifests } from "../manifest/parse";
import { compareObjects } from "./local-plan";

const SEALED = "ENC[AES256_GCM,data:c2VhbGVk,iv:aXY=,tag:dGFn,type:str]";
const wrapped = (text) => btoa(text).replace(/.{10}/g, "$&\n");
const named = (kind, body) => ({ apiVersion: "v1", kind, metadata: { name: "db" }, ...body });
const planOf = (manifest) =>
  [...compareObjects({ desired: [parseManifests(JSON.stringify(manifest))[0].object], observed: [] })][0];

test.each([
  ["stringData.password", named("Secret", { stringData: { password: SEALED } })],
  ...["", "A=", "B=1\n"].map((lead) => ["data.env", named("Secret", { data: { env: wrapped(lead + SEALED) } })]),
  ["binaryData.file", named("ConfigMap", { binaryData: { file: btoa(`{"data": "${SEALED}"}`) } })],
  ["data.password", named("Secret", { data: { password: btoa("**SOPS**") } })],
  ["spec.args[1]", named("Widget", { spec: { args: ["a", `--token=${SEALED}`] } })],
  ["sops", named("ConfigMap", { data: { a: "1" }, sops: { version: "3.9.0" } })],
  ["kind", { apiVersion: SEALED, kind: SEALED, metadata: { name: SEALED }, sops: { mac: SEALED } }],
  ["data", { data: SEALED, sops: { mac: SEALED } }],
])("ciphertext in %s skips the object", (path, manifest) => {
  const { verdict, problems } = planOf(manifest);
  expect([verdict, problems[0].message]).toEqual(["skipped", expect.stringContaining(path)]);
  expect(problems[0].message).toContain("SOPS");
});

test("text about SOPS is ordinary", () => {
  const data = { sops: "Values look like ENC[AES256_GCM,data:...]. See **SOPS**." };
  expect(planOf(named("ConfigMap", { data })).verdict).toBe("create");
});

test("the library gives nothing to write", () => {
  const desired = named("Secret", { stringData: { password: SEALED } });
  expect(plan({ desired, observed: null }).verdict).toBe("invalid");
});
