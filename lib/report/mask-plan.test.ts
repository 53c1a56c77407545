import { expect, test } from "vitest";
import { printJson } from "../manifest/json-text";
import { compareObjects } from "../plan";
import { exportOf } from "./export";
import { maskPlan, maskSummarised } from "./mask-plan";
import { summarise } from "./summary";
import { trialMarkdown } from "./trial";

const planOf = (before, after, crds = []) =>
  [...compareObjects({ desired: [after], observed: before ? [before] : [], crds, rules: [], adopt: [] })][0];
const configMap = (data, more) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "web" }, data, ...more });
const pod = (container, spec) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: { template: { spec: { containers: [{ name: "web", image: "web:1", ...container }], ...spec } } },
});
const widget = (spec) => ({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "web" }, spec });
const object = (properties) => ({ type: "object", properties });
const PASSWORD = { type: "string", format: "password" };
const SPEC = object({
  unlock: PASSWORD,
  doors: { type: "array", items: object({ code: PASSWORD }) },
  codes: { type: "array", items: PASSWORD, "x-kubernetes-list-type": "set" },
  peers: { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" },
});
const CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: {
    group: "example.com",
    names: { kind: "Widget" },
    versions: [{ name: "v1", schema: { openAPIV3Schema: object({ spec: SPEC }) } }],
  },
};

function lastApplied(manifest) {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(manifest) };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

const PLACES = {
  "a variable": (value) => pod({ env: [{ name: "DB_PASSWORD", value }] }),
  "a repeated variable": (value) => pod({ env: ["", value].map((each) => ({ name: "TOKEN", value: each })) }),
  "a header": (value) => pod({ livenessProbe: { httpGet: { httpHeaders: [{ name: "Authorization", value }] } } }),
  "the argument after a flag": (value) => pod({ args: ["--token", value, "--verbose"] }),
  "a program's own flag": (value) => pod({ command: ["redis-cli", "-h", "db", "-a", `a ${value}`] }),
  "the arguments of a command": (value) => pod({ command: ["mysql"], args: ["-uroot", `-p${value}`] }),
  "the argument after a command's flag": (value) => pod({ command: ["serve", "--token"], args: [value] }),
  "a user's argument": (value) => pod({ args: ["-u", `admin:${value}`] }),
  "a header's values": (value) => widget({ headers: [{ header: "X-Api-Key", values: [value] }] }),
  "a parameter's default": (value) => widget({ params: [{ name: "password", default: value }] }),
  "a JSON patch": (value) => widget({ patch: [{ op: "add", path: "/data/password", value }] }),
  "a JSON Web Key": (d) => configMap({ "a.json": JSON.stringify({ kty: "EC", d }) }),
  "a chart's Secret": (value) => widget({ secret: { data: { anything: value } } }),
  "a flag": (value) => pod({ args: [`--password=${value}`] }),
  "a key": (value) => configMap({ name: "shop", key: value }),
  "a long file": (value) => configMap({ "app.ini": `${"a = b\n".repeat(40)}password = ${value.repeat(30)}\nc = d\n` }),
  "a JSON file": (value) => configMap({ "a.json": JSON.stringify({ env: [{ value, name: "API_KEY" }] }, null, 2) }),
  "a binary file": (value) => configMap({}, { binaryData: { file: btoa(`password=${value}`) } }),
  "a map of passwords": (value) => widget({ passwords: { alice: value } }),
  "a key's value": (value) => widget({ apiKey: { value }, key: { value }, privateKey: { inline: value } }),
  "a list of named keys": (key) => widget({ apiKeys: [{ name: "ci", key }], tokens: [{ name: "ci", key }] }),
  "a password file": (value) => configMap({ ".pgpass": `db:5432:shop:app:${value}` }),
  "an embedded Secret": (value) => widget({ template: { kind: "Secret", data: { anything: value } } }),
  "a schema's password": (value) => widget({ unlock: value }),
  "a schema's password in a list": (value) => widget({ doors: [{ code: value }] }),
  "a set of a schema's passwords": (value) => widget({ codes: [value] }),
  "a set of addresses": (value) => widget({ peers: [`amqp://app:${value}@queue`] }),
};

test.for(Object.entries(PLACES))("a credential in %s is masked, and its change still shows", ([, make]) => {
  const [before, after] = [make("canary-old"), make("canary-new")];
  const emptied = { ...before, spec: before.spec && {}, data: undefined, binaryData: undefined };
  for (const observed of [lastApplied(before), JSON.parse(JSON.stringify(emptied)), null]) {
    const plan = planOf(observed, after, [CRD]);
    const untouched = printJson(plan);
    const address = {
      ...after.metadata,
      apiVersion: after.apiVersion,
      kind: after.kind,
      namespace: null,
      cluster: "prod",
      source: "shop",
    };
    const item = { ...address, id: "1", verdict: plan.verdict, plan, summary: summarise(plan) };
    const masked = maskSummarised(item);
    const leaving = [
      printJson(masked),
      exportOf({ state: "pending", checkedAt: null, object: address, plan }, "markdown", "http://localhost").text,
      trialMarkdown({ ...address, counts: {}, flags: [], objects: [item] }),
    ];
    for (const text of leaving) expect(text).not.toMatch(/canary|cGFzc3dvcmQ/);
    expect(printJson(masked.plan.desired)).toContain(observed ? "<masked, changed>" : "<masked>");
    for (const field of masked.plan.fields.filter(({ triggers }) => triggers && observed))
      expect(field.desired).not.toEqual(field.observed);
    expect(printJson(plan)).toBe(untouched);
  }
});

test("ordinary values stay readable", () => {
  const manifest = pod(
    {
      env: [
        { name: "DB_PASSWORD", valueFrom: { secretKeyRef: { name: "db", key: "password" } } },
        { name: "TOKEN_FILE", value: "/run/token" },
      ],
      envFrom: [{ secretRef: { name: "db" } }],
      args: ["--password", "$(DB_PASSWORD)", "--auth", "--port", "80"],
    },
    {
      automountServiceAccountToken: false,
      imagePullSecrets: [{ name: "registry" }],
      tolerations: [{ key: "gpu" }, { key: "dedicated", value: "shop" }],
      topologySpreadConstraints: [
        {
          topologyKey: "zone",
          matchLabelKeys: ["app"],
          labelSelector: { matchExpressions: [{ key: "app", operator: "Exists" }] },
        },
      ],
      volumes: [
        { name: "tls", secret: { secretName: "tls", defaultMode: 256, items: [{ key: "tls.key", path: "key" }] } },
        { name: "token", projected: { sources: [{ serviceAccountToken: { path: "t", expirationSeconds: 600 } }] } },
      ],
    },
  );
  const plan = planOf(lastApplied(pod({})), manifest);
  expect(maskPlan(plan)).toEqual(plan);
});

test("only the credential that changes reads as changed, and an equal ordinary value is left", () => {
  const file = (level, token) => `user: postgres\npassword: postgres\ntoken: ${token}\nlevel: ${level}\n`;
  const { fields } = maskPlan(planOf(configMap({ file: file("info", "a") }), configMap({ file: file("debug", "b") })));
  expect(fields).toMatchObject([
    {
      observed: "user: postgres\npassword: <masked>\ntoken: <masked>\nlevel: info\n",
      desired: "user: postgres\npassword: <masked>\ntoken: <masked, changed>\nlevel: debug\n",
    },
  ]);
});

test("a message that quotes a credential, whole or cut, loses it", () => {
  const plan = planOf(null, pod({ env: [{ name: "TOKEN", value: 'canary"canary' }] }));
  const messages = ['value: Invalid value: "canary\\"canary": too short', 'Invalid value: "canary…ary": too long'];
  const { problems } = maskPlan({ ...plan, problems: messages.map((message) => ({ severity: "error", message })) });
  expect(problems.map(({ message }) => message)).toEqual([
    'value: Invalid value: "<masked>": too short',
    "Invalid value: … too long",
  ]);
});
