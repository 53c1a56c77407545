import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { refOf } from "../../lib/manifest/identity";
import { configMap, connect, widgetCrd } from "../support/connection";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { admin } = cluster;
const [REAL, DRY] = [{ dryRun: false }, { dryRun: true }];
const add = (path, value) => [{ op: "add", path, value }];
const outcomeOf = (answer) => answer.doubt?.cause ?? `${answer.kind} ${answer.code ?? ""}`.trim();
const RBAC = "rbac.authorization.k8s.io";
const role = (namespace, name, rules = []) => ({
  apiVersion: `${RBAC}/v1`,
  kind: "Role",
  metadata: { namespace, name },
  rules,
});

let namespace;
beforeAll(async () => void (namespace = await cluster.namespace()));

test("dry runs change nothing, and real writes are Driftgate's", async () => {
  const connection = connect(cluster.kubeconfig);
  const object = configMap(namespace, "story");
  const ref = refOf(object);
  expect(outcomeOf(await connection.create(object, DRY))).toBe("accepted");
  expect(await admin.get(object)).toBeNull();

  const created = (await connection.create(object, REAL)).object;
  expect(created.metadata.managedFields[0].manager).toBe("driftgate");
  expect((await connection.patch(ref, add("/data/value", "dry"), DRY)).object.data.value).toBe("dry");
  expect(outcomeOf(await connection.delete(ref, { uid: created.metadata.uid }, DRY))).toBe("accepted");
  expect(outcomeOf(await connection.delete(ref, { uid: "another" }, REAL))).toBe("refused 409");
  expect(await admin.get(object)).toEqual(created);

  await connection.delete(ref, { uid: created.metadata.uid }, REAL);
  expect(await connection.read(ref)).toEqual({ kind: "missing" });
  expect(outcomeOf(await connection.patch(ref, add("/data/value", "late"), REAL))).toBe("refused 404");
});

test("a test operation matches text that Go escapes", async () => {
  const value = "<a> & \u2028\u2029 é";
  const object = await admin.create(configMap(namespace, "escapes", value));
  const answer = await connect(cluster.kubeconfig).patch(
    refOf(object),
    [{ op: "test", path: "/data", value: { value } }],
    DRY,
  );
  expect(outcomeOf(answer)).toBe("accepted");
});

test("integers stay exact to 64 bits, and warnings come back", async () => {
  const { crd, type } = widgetCrd();
  const warning = 'Use "v2", s’il vous plaît';
  Object.assign(crd.spec.versions[0], { deprecated: true, deprecationWarning: warning });
  await cluster.installCrd(crd);
  const widget = { ...configMap(namespace, "exact", 2n ** 63n - 1n), ...type };
  const connection = connect(cluster.kubeconfig);
  expect((await connection.create(widget, REAL)).warnings).toEqual([warning]);
  expect((await connection.track(refOf(widget), () => {}).current()).object.data.value).toBe(2n ** 63n - 1n);
});

describe("names", () => {
  test.each(["system:reader", "a b?c#d", "a,b=c\\d", "é"])("%s is read, watched and written", async (name) => {
    const connection = connect(cluster.kubeconfig);
    const ref = refOf((await connection.create(role(namespace, name), REAL)).object);
    expect((await connection.track(ref, () => {}).current()).object.metadata.name).toBe(name);
    expect((await connection.patch(ref, add("/metadata/labels", { a: "b" }), REAL)).object.metadata.name).toBe(name);
  });

  test.each(["..", ".", "", "../secrets/x", "a%2Fb", "\ud800"])("%j reaches no URL", async (bad) => {
    const { user, kubeconfig } = await cluster.restrictedUser([]);
    const connection = connect(kubeconfig);
    const ref = refOf(configMap(namespace, "web"));
    for (const each of [
      { ...ref, name: bad },
      { ...ref, namespace: bad },
    ]) {
      expect(await connection.read(each)).toEqual({ kind: "missing" });
      expect(await connection.track(each, () => {}).current()).toEqual({ kind: "missing" });
      expect(outcomeOf(await connection.patch(each, [], REAL))).toBe("refused 400");
      expect(outcomeOf(await connection.delete(each, { uid: "any" }, REAL))).toBe("refused 400");
    }
    expect((await cluster.audit.requests({ user })).filter(({ uri }) => uri.startsWith("/api/"))).toEqual([]);
  });
});

describe("answers", () => {
  test("bad input is refused, whatever code the server picks", async () => {
    const connection = connect(cluster.kubeconfig);
    const ref = refOf(await admin.create(configMap(namespace, "input")));
    const answers = await Promise.all([
      connection.patch(ref, add("/data/value", 1), DRY),
      connection.patch(ref, add("/typo", 1), DRY),
      connection.patch(ref, add("/metadata/resourceVersion", "1"), DRY),
      connection.patch(ref, add("/metadata/resourceVersion", "x"), DRY),
      connection.create(configMap(namespace, "number", 1), DRY),
      connection.create(
        { ...configMap(namespace, ""), metadata: { namespace, name: "old", resourceVersion: "1" } },
        REAL,
      ),
    ]);
    expect(answers.map(outcomeOf)).toEqual([422, 422, 409, 500, 400, 500].map((code) => `refused ${code}`));
    expect((await connection.create(configMap(namespace, "Capital"), DRY)).causes[0].field).toBe("metadata.name");
  });

  test("a missing namespace or kind is a prerequisite", async () => {
    const connection = connect(cluster.kubeconfig);
    expect(outcomeOf(await connection.create(configMap("not-there", "web"), DRY))).toBe("prerequisite");
    expect(outcomeOf(await connection.create({ ...configMap(namespace, "web"), ...widgetCrd().type }, DRY))).toBe(
      "prerequisite",
    );
  });

  test("missing rights are told from a denial by admission, though both are a 403", async () => {
    const guarded = await cluster.namespace();
    const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
    await admin.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: guarded, labels } });
    const rules = [{ apiGroups: ["", RBAC], resources: ["pods", "roles"], verbs: ["create"] }];
    const connection = connect((await cluster.restrictedUser(rules, guarded)).kubeconfig);
    const spec = { containers: [{ name: "app", image: "app" }] };
    const pod = { apiVersion: "v1", kind: "Pod", metadata: { namespace: guarded, name: "web" }, spec };

    expect(
      outcomeOf(
        await until("the policy", async () => {
          const answer = await connection.create(pod, DRY);
          return answer.kind !== "accepted" && answer;
        }),
      ),
    ).toBe("refused 403");
    expect(outcomeOf(await connection.create(configMap(guarded, "web"), DRY))).toBe("forbidden");
    expect(outcomeOf(await connection.create(role(guarded, "more", [{ ...rules[0], verbs: ["*"] }]), DRY))).toBe(
      "forbidden",
    );
  });

  test("a webhook that is down is an outage", async () => {
    const hooked = await cluster.namespace();
    const webhook = {
      name: "down.example.com",
      clientConfig: { service: { namespace: hooked, name: "absent" } },
      namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": hooked } },
      rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations: ["CREATE"] }],
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
    };
    const type = { apiVersion: "admissionregistration.k8s.io/v1", kind: "ValidatingWebhookConfiguration" };
    const configuration = await admin.create({ ...type, metadata: { name: hooked }, webhooks: [webhook] });
    onTestFinished(() => admin.delete(configuration));

    const connection = connect(cluster.kubeconfig);
    const doubt = await until(
      "the webhook",
      async () => (await connection.create(configMap(hooked, "web"), DRY)).doubt,
    );
    expect(doubt).toEqual({ cause: "outage", message: expect.stringContaining("down.example.com") });
    expect(connection.problem()).toBeNull();
  });
});
