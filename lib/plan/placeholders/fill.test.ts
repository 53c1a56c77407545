import { expect, test } from "vitest";
import { bundledShape } from "../bundled-shape";
import { planLocally } from "../local-plan";

const FLUX = { labels: { "kustomize.toolkit.fluxcd.io/name": "apps" } };
const ARGO = { annotations: { "argocd.argoproj.io/tracking-id": "shop:/ConfigMap:shop/site" } };
const object = (kind, body, metadata = {}, apiVersion = "v1") => ({
  apiVersion,
  kind,
  metadata: { name: "site", ...metadata },
  ...body,
});
const settings = (data, metadata = {}) => object("ConfigMap", { data }, metadata);
const pod = (container, metadata = {}) =>
  object("Pod", { spec: { containers: [{ name: "app", image: "app:1", ...container }] } }, metadata);
const planned = (desired, observed, more = {}) =>
  planLocally({ desired, observed, shape: bundledShape(desired), ...more });

/** The values that the patch writes, or else the verdict. */
function outcome(desired, observed, more = {}) {
  const { plan, proposal } = planned(desired, observed, more);
  return plan.verdict === "update" ? proposal.write.patch.map(({ value }) => value ?? null) : plan.verdict;
}

test.each([
  ["https://${DOMAIN}/", "https://shop.example.com/", "in-sync"],
  ["${A:=x} ${B:-y} ${C:1:2} ${D/a/b} ${E^^} ${#F} ${G:=${H}}", "1 2 3 4 5 6 7", "in-sync"],
  ["${REGION}-${ENV}", "eu-west-1-prod", "in-sync"],
  ["a${EMPTY}", "a", "in-sync"],
  ["https://${DOMAIN}/v2", "https://shop.example.com/v1", ["https://shop.example.com/v2"]],
  ["https://${DOMAIN}/v2", "https://shop.example.com/", ["https://shop.example.com/v2"]],
  ["${REGISTRY}/app:2", "ghcr.io/org/app:1", ["ghcr.io/org/app:2"]],
  ["host: ${HOST}\nport: 81\n", "host: db\nport: 80\n", ["host: db\nport: 81\n"]],
  ["host: ${HOST}\n", "host: db\ndebug: true\n", ["host: db\n"]],
  ["a: ${A}\nnew: 1\nb: ${B}-${C}\n", "a: 1\nb: x-y-z\n", ["a: 1\nnew: 1\nb: x-y-z\n"]],
  ["a: ${A}\nagain: ${A}\n", "a: 1\n", ["a: 1\nagain: 1\n"]],
  ["https://api.${DOMAIN}:8443/", "https://shop.example.com/", "unknown"],
  ["at=${HOST}:8443", "at=https://shop", "unknown"],
  ["${NAME}.v2", "shop.example.com", "unknown"],
  ["a: ${A}\nb: ${B}\nc: 3", "a: 1\nc: 3", "unknown"],
  ["--y=2 --x=${X} --z=1", "--y=2 --z=1", "unknown"],
  ["a: ${A}\nb: ${A}", "a: shop\nb: www.shop", "unknown"],
  ["echo $${USER} $$PID", "echo ${USER} $PID", "in-sync"],
  ["echo $${USER} ${A}; ls", "echo ${USER} 1; pwd", ["echo ${USER} 1; ls"]],
  ["echo $$ ${USER}; ls", "echo $$ ${USER}; pwd", ["echo $$ ${USER}; ls"]],
  ["echo ${USER}\necho ${NEW}", "echo ${USER}", ["echo ${USER}\necho ${NEW}"]],
  ["cd ${HOME}", "cd /root", ["cd ${HOME}"]],
  ["#!/bin/sh\nDIR=/a\ncd ${DIR}", "#!/bin/sh\nDIR=/a\ncd /b", ["#!/bin/sh\nDIR=/a\ncd ${DIR}"]],
])("under Flux, %j over %j gives %j", (text, live, expected) => {
  expect(outcome(settings({ text }), settings({ text: live }, FLUX))).toEqual(expected);
});

test("a variable is ordinary text where nothing fills it in", () => {
  const [data, live] = [{ run: "cd ${DIR}" }, { run: "cd /a" }];
  const annotations = { "kustomize.toolkit.fluxcd.io/substitute": "disabled" };
  expect(outcome(settings(data), settings(live))).toEqual([data.run]);
  expect(outcome(settings(data, { annotations }), settings(live, { ...FLUX, annotations }))).toEqual([data.run]);
  expect(outcome(settings(data), settings(live, ARGO))).toBe("in-sync");
  expect(outcome(settings({ a: "1", ...data }), settings({ a: "1" }, ARGO))).toEqual([data.run]);
});

test("the previous manifest shows text that was dropped beside a placeholder, and a changed default", () => {
  const from = (before, text, live) =>
    outcome(settings({ text }), settings({ text: live }, FLUX), { previous: settings({ text: before }) });
  expect(from("--host=${H} --debug", "--host=${H}", "--host=db --debug")).toEqual(["--host=db"]);
  expect(from("${URL}", "${URL}/v2", "https://shop")).toEqual(["https://shop/v2"]);
  expect(from("${URL}", "${URL}/v2", "https://shop/v2")).toBe("in-sync");
  expect(from("${N:=2}", "${N:=3}", "2")).toBe("unknown");
  expect(from("${N:=2}", "${N:=3}", "5")).toBe("in-sync");
});

test("a plan that cannot be made still lists the other changes, and yields to an ignore rule", () => {
  const [desired, live] = [settings({ a: "2", url: "ftp://x.${D}:21" }), settings({ a: "1", url: "http://y/" }, FLUX)];
  const { plan, proposal } = planned(desired, live);
  expect([plan.verdict, proposal, plan.problems[0].path]).toEqual(["unknown", null, "data.url"]);
  expect(plan.fields.map(({ path }) => path)).toContain("data.a");
  expect(outcome(desired, live, { rules: [{ paths: ["data.url"], compare: "ignore" }] })).toEqual(["2"]);
});

test("a hand edit is not taken for the value", () => {
  const managedFields = [{ manager: "kubectl-edit", operation: "Update", fieldsV1: { "f:data": { "f:a": {} } } }];
  const live = (data) => settings(data, { ...FLUX, managedFields });
  expect(outcome(settings({ a: "${D}" }), live({ a: "edited" }))).toBe("unknown");
  expect(outcome(settings({ a: "${D}", b: "${D}" }), live({ a: "edited", b: "shop" }))).toEqual(["shop"]);
});

test.each([
  [
    { ports: [{ containerPort: "${A}" }, { containerPort: "${B}" }] },
    { ports: [80, 81].map((containerPort) => ({ containerPort, protocol: "TCP" })) },
    "in-sync",
  ],
  [{ stdin: "${OPEN}" }, { stdin: true }, "in-sync"],
  [{ resources: { limits: { memory: "${MEM}Mi" } } }, { resources: { limits: { memory: "1Gi" } } }, "in-sync"],
  [
    { env: [{ name: "${APP}_URL", value: "2" }] },
    {
      env: [
        { name: "X", value: "1" },
        { name: "SHOP_URL", value: "1" },
      ],
    },
    ["2", null],
  ],
  [{ args: ["--level", "debug", "--host", "${H}"] }, { args: ["--level", "info", "--host", "db"] }, ["debug"]],
  [{ args: ["debug", "${H}"] }, { args: ["info", "db"] }, ["debug"]],
  [{ args: ["--new", "--host=${H}"] }, { args: ["--host=db"] }, ["--new"]],
  [{ args: ["${H}"] }, { args: ["a", "b"] }, "unknown"],
])("in a container, %j over %j gives %j", (wanted, live, expected) => {
  const found = outcome(pod(wanted), pod(live, FLUX));
  expect(Array.isArray(found) ? found.toSorted() : found).toEqual(expected);
});

test("a key keeps what was filled in for it", () => {
  expect(outcome(settings({ "${ENV}.conf": "2" }), settings({ "prod.conf": "1" }, FLUX))).toEqual(["2"]);
});

const secret = (stringData, metadata = {}) => object("Secret", { stringData }, metadata);
const encoded = (data, metadata = {}) =>
  object(
    "Secret",
    { data: Object.fromEntries(Object.entries(data).map(([key, text]) => [key, btoa(text)])) },
    metadata,
  );
const PEM = "-----BEGIN KEY-----\nabc\n-----END KEY-----";

test.each([
  [secret({ a: "${PASSWORD}" }), "hunter2", "in-sync"],
  [object("Secret", { data: { a: "${ENCODED}" } }), "hunter2", "in-sync"],
  [encoded({ a: "<path:kv/db#password | base64encode>" }), "hunter2", "in-sync"],
  [secret({ a: "key=<path:kv/db#key>\nb=1" }), `key=${PEM}\nb=1`, "in-sync"],
  [secret({ a: "key=<path:kv/db#key>\nb=2" }), `key=${PEM}\nb=1`, "unknown"],
  [secret({ a: "pg://app:${PASSWORD}@new/db" }), "pg://app:hunter2@old/db", [btoa("pg://app:hunter2@new/db")]],
  [secret({ a: "hun${REST}" }), "hunter2", "unknown"],
  [secret({ a: "${PASSWORD}" }, { labels: { copy: "${PASSWORD}" } }), "hunter2", "unknown"],
  [secret({ a: "${PASSWORD}", "${PASSWORD}": "1" }), "hunter2", "unknown"],
])("in a Secret, %j over %j gives %j, and shows no value", (desired, a, expected) => {
  const live = encoded({ a }, FLUX);
  expect(outcome(desired, live)).toEqual(expected);
  expect(JSON.stringify(planned(desired, live).plan)).not.toMatch(/hunter2|aHVudGVy/);
});

test("what can only be a placeholder is never written, whoever deploys the object", () => {
  const vault = { annotations: { "avp.kubernetes.io/path": "kv/db" } };
  expect(outcome(secret({ a: "<path:kv/db#password>" }), encoded({ a: "hunter2" }))).toBe("in-sync");
  for (const manifest of [
    secret({ a: "<path:kv/db#password>" }),
    secret({ a: "<password>" }, vault),
    secret({ a: "${PASSWORD}" }),
    settings({ a: "${ARGOCD_ENV_URL}" }),
    settings({ a: "${SIZE:=1}" }),
    pod({ image: "app:${TAG}" }),
  ])
    expect(outcome(manifest, null)).toBe("unknown");
  expect(outcome(settings({ run: "echo ${NAME} <b>" }), null)).toBe("create");
  expect(outcome(settings({}, { name: "${APP}-site" }), null)).toBe("skipped");
});
