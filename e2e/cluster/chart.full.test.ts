import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";
import { fileURLToPath } from "node:url";
import { load } from "js-yaml";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { runProgram } from "../../lib/sandbox/programs";
import { folderOf } from "../support/command";
import { startConfigured } from "../support/driftgate";
import { configMap } from "../support/engine";
import { renderersFolder } from "../support/programs";
import { sharedCluster } from "../support/shared-cluster";
import { folderForTest } from "../support/test-folder";
import { until } from "../support/until";

const CHART = fileURLToPath(new URL("../../deploy/chart", import.meta.url));
const cluster = sharedCluster();

/** Installs the chart in a namespace that admits only pods of the `restricted` standard. */
async function install(values) {
  const namespace = await cluster.namespace("chart");
  await cluster.kubectl(["label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted"]);
  const home = folderForTest();
  writeFileSync(join(home, "values.json"), JSON.stringify({ image: { repository: "driftgate" }, ...values }));
  const helm = async (verb, ...args) =>
    runProgram(join(await renderersFolder(), "helm"), [verb, "driftgate", "-n", namespace, ...args], {
      env: { HOME: home, KUBECONFIG: cluster.kubeconfig },
    });
  await helm("install", CHART, "-f", join(home, "values.json"));

  const get = async (kind) => JSON.parse(await cluster.kubectl(["get", kind, "-n", namespace, "-o", "json"])).items;
  const as = `--as=system:serviceaccount:${namespace}:driftgate`;
  const may = (...action) =>
    cluster.kubectl(["auth", "can-i", as, ...action]).then(
      () => true,
      () => false,
    );
  await until("the account's rights", () => may("list", "customresourcedefinitions", "-A"));

  /** Driftgate as the pod would run it, but for a kubeconfig that holds the account's token. */
  async function serve(env = {}) {
    const kubeconfig = await cluster.accountKubeconfig(namespace, "driftgate");
    const file = (await get("configmaps")).find(({ metadata }) => metadata.name === "driftgate").data["driftgate.yaml"];
    const server = await startConfigured(file.replace("inCluster: true", `kubeconfig: ${kubeconfig}`), { env });
    onTestFinished(() => server.stop());
    return server.api;
  }
  return { namespace, as, get, may, serve, helm };
}

test("by default it shows differences, and can neither write nor run commands", async () => {
  const { may, serve } = await install({});
  const namespace = await cluster.namespace();
  await cluster.kubectl(["create", "configmap", "settings", "-n", namespace, "--from-literal=level=1"]);
  const api = await serve();
  await api.push("app", [configMap("settings", { level: "2" })], { namespace });

  expect((await api.object({ name: "settings" })).plan).toMatchObject({ verdict: "update", verified: false });
  expect(await may("patch", "configmaps", "-n", namespace)).toBe(false);
  expect(await may("get", "pods", "--subresource=exec", "-n", namespace)).toBe(false);
  expect(await may("get", "nodes", "--subresource=proxy")).toBe(false);
});

test("with write access to one namespace it creates, updates and prunes there, and sees no other", async () => {
  const namespace = await cluster.namespace();
  const impersonate = [{ namespace, name: "deployer" }];
  const { may, serve } = await install({ rbac: { access: "read-write", namespaces: [namespace], impersonate } });
  const api = await serve();
  const dataOf = async () =>
    (await cluster.admin.get(configMap("", {}, { metadata: { name: "settings", namespace } })))?.data;

  for (const data of [{ level: "1" }, { level: "2" }, undefined]) {
    await api.push("app", data ? [configMap("settings", data)] : [], { namespace, prune: true });
    expect((await api.approve(await api.reconciliation({ name: "settings" }))).state).toBe("applied");
    expect(await dataOf()).toEqual(data);
  }
  expect(await may("create", "events", "-n", namespace)).toBe(true);
  expect(await may("get", "secrets", "-n", "kube-system")).toBe(false);
  expect(await may("impersonate", "serviceaccounts/deployer", "-n", namespace)).toBe(true);
  expect(await may("impersonate", "serviceaccounts/default", "-n", namespace)).toBe(false);
});

test("discovery goes as far as the chart's rights", async () => {
  const namespace = await cluster.namespace();
  await cluster.kubectl(["apply", "-n", namespace, "-f", "-"], JSON.stringify(configMap("settings", { level: "1" })));
  await cluster.kubectl(["patch", "configmap", "settings", "-n", namespace, "-p", '{"data":{"level":"2"}}']);
  const { as, may, serve } = await install({ config: { discover: true }, rbac: { namespaces: [namespace] } });
  const api = await serve();

  await until("the drift", async () => (await api.get("/objects?verdict=update")).items.length === 1);
  expect((await api.get("/sources")).items).toContainEqual(
    expect.objectContaining({ name: `kubectl.${namespace}`, mode: "observe" }),
  );
  expect(await cluster.kubectl(["auth", "can-i", "--list", as])).toMatch(/applications.argoproj.io .*\[list watch\]/);
  expect(await may("list", "secrets", "-n", "kube-system")).toBe(false);
});

test.skipIf(!cluster.hasControllers)("replicas are admitted as restricted pods, and need no volume", async () => {
  const { get } = await install({
    database: "postgresql",
    existingSecret: "driftgate",
    replicas: 2,
    ingress: { host: "driftgate.example.com", tlsSecret: "tls" },
    config: { publicUrl: "https://driftgate.example.com" },
  });
  await until("two pods", async () => (await get("pods")).length === 2);
  expect((await get("pods"))[0].spec.containers[0].securityContext.readOnlyRootFilesystem).toBe(true);
  expect(await get("persistentvolumeclaims")).toEqual([]);
  expect(await get("ingresses")).toHaveLength(1);
});

test("the gate's port can move, and the pod's ids can be left to the cluster", async () => {
  const podSecurityContext = { runAsUser: null, runAsGroup: null, fsGroup: null };
  const { get } = await install({ podSecurityContext, gate: { enabled: true, port: 10250 } });
  const { securityContext, containers } = (await get("deployments"))[0].spec.template.spec;
  expect(Object.keys(securityContext).sort()).toEqual(["fsGroupChangePolicy", "runAsNonRoot", "seccompProfile"]);
  expect(containers[0].ports).toContainEqual({ name: "gate", containerPort: 10250, protocol: "TCP" });
  expect(containers[0].env).toContainEqual({ name: "DRIFTGATE_GATE_PORT", value: "10250" });
});

const gateOn = (namespace, more) => ({
  ...{ name: namespace, type: "gate", mode: "hold", failurePolicy: "Fail" },
  ...{ namespaces: [namespace], kinds: ["ConfigMap"], ...more },
});
const webhookOf = (name) =>
  cluster.admin.get({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: `driftgate-${name}` },
  });

test("a declared gate gets the configuration that `gate manifest` prints, which outlasts an upgrade", async () => {
  const gated = await cluster.namespace();
  const kinds = Object.keys(load(readFileSync(join(CHART, "values.yaml"), "utf8")).gate.resources);
  const sources = [gateOn(gated, { kinds, requesters: ["system:serviceaccount:ops:*", 'a.b"(?<\\*'] })];
  const { get, may, serve, helm } = await install({ config: { sources } });
  expect(await may("create", "subjectaccessreviews")).toBe(true);
  const installed = await webhookOf(gated);
  const [deployment] = await get("deployments");
  const { containers, volumes } = deployment.spec.template.spec;
  const [{ env, ports, volumeMounts }] = containers;
  const given = Object.fromEntries(env.map(({ name, value }) => [name, value]));
  const { service, caBundle } = installed.webhooks[0].clientConfig;

  // From the webhook's Service to the container's port, and from the Secret to the folder.
  const { targetPort } = (await get("services"))[0].spec.ports.find(({ port }) => port === service.port);
  expect(ports.find(({ name }) => name === targetPort).containerPort).toBe(Number(given.DRIFTGATE_GATE_PORT));
  const mount = volumeMounts.find(({ mountPath }) => mountPath === given.DRIFTGATE_GATE_CERT_DIR);
  const { secretName } = volumes.find(({ name }) => name === mount.name).secret;
  const { data } = (await get("secrets")).find(({ metadata }) => metadata.name === secretName);
  const files = Object.fromEntries(Object.entries(data).map(([name, value]) => [name, atob(value)]));

  const port = await freePort();
  const api = await serve({
    DRIFTGATE_GATE_SERVICE: given.DRIFTGATE_GATE_SERVICE,
    DRIFTGATE_GATE_PORT: String(port),
    DRIFTGATE_GATE_CERT_DIR: folderOf(files),
    DRIFTGATE_GATE_SECRET: files[env.at(-1).valueFrom.secretKeyRef.key],
  });
  const printed = JSON.stringify(await api.get(`/sources/${gated}/gate-manifest`));
  const expected = JSON.parse(await cluster.kubectl(["replace", "--dry-run=server", "-o", "json", "-f", "-"], printed));
  expect(installed.webhooks).toEqual(expected.webhooks);
  expect(installed.metadata.labels).toMatchObject(expected.metadata.labels);
  const servername = `${service.name}.${service.namespace}.svc`;
  const socket = connect({ host: "127.0.0.1", port, servername, ca: atob(caBundle) });
  await once(socket, "secureConnect").finally(() => socket.destroy());

  await helm("upgrade", CHART, "--reuse-values");
  expect((await webhookOf(gated)).webhooks).toEqual(installed.webhooks);
  expect((await get("deployments"))[0].spec.template).toEqual(deployment.spec.template);
  await helm("uninstall");
  expect(await webhookOf(gated)).toBeNull();
});

test("with cert-manager, the pod mounts the Certificate that the configuration names", async () => {
  // Stand-ins for its CRDs: cert-manager itself does not run here.
  for (const kind of ["Issuer", "Certificate"]) {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const versions = [{ name: "v1", served: true, storage: true, schema }];
    await cluster.installCrd({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: `${plural}.cert-manager.io` },
      spec: { group: "cert-manager.io", scope: "Namespaced", names: { kind, plural }, versions },
    });
  }
  const gated = await cluster.namespace();
  const clusters = [
    { name: "here", inCluster: true },
    { name: "there", kubeconfig: "/there" },
  ];
  const sources = [gateOn(gated, { cluster: "here" }), gateOn("elsewhere", { cluster: "there" })];
  const { namespace, get } = await install({
    config: { clusters, sources, gateUrl: "https://gate.example.com:8443" },
    gate: { certManager: { enabled: true } },
  });
  const [[certificate, authority], [issuer], [deployment]] = await Promise.all(
    ["certificates", "issuers", "deployments"].map(get),
  );
  const { metadata, webhooks } = await webhookOf(gated);

  expect(metadata.annotations["cert-manager.io/inject-ca-from"]).toBe(`${namespace}/${certificate.metadata.name}`);
  expect(webhooks[0].clientConfig.caBundle).toBeUndefined();
  expect(certificate.spec).toMatchObject({
    dnsNames: [`driftgate.${namespace}.svc`, "gate.example.com"],
    issuerRef: { name: issuer.metadata.name },
    secretName: deployment.spec.template.spec.volumes.at(-1).secret.secretName,
  });
  expect(authority.spec).toMatchObject({ isCA: true, secretName: issuer.spec.ca.secretName });
  expect(await webhookOf("elsewhere")).toBeNull();
});

test.each([
  [{ config: { sources: [gateOn("kube-system")] } }, "may cover neither kube-system"],
  [{ config: { sources: [gateOn("shop", { kinds: ["Widget.example.com"] })] } }, "plural of Widget.example.com"],
  [{ config: { sources: [gateOn("shop", { failurePolicy: undefined })] } }, "a failurePolicy: Ignore or Fail"],
  [{ gate: { secret: "short" } }, "/gate/secret"],
  [{ replicas: 2 }, "More than one replica needs database: postgresql"],
  [{ database: "postgresql" }, "needs existingSecret"],
  [{ rbac: { access: "write" } }, "/rbac/access"],
  [{ rbac: { namespace: "shop" } }, "'namespace' not allowed"],
  [{ image: { repository: "" } }, "Set image.repository"],
])("the values %j are refused", async (values, message) => {
  await expect(install(values)).rejects.toThrow(message);
});
