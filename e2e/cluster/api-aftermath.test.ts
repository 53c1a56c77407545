import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { reviewedSource } from "../support/reviewed-source";
import { sharedCluster } from "../support/shared-cluster";

const cluster = sharedCluster();
const { admin } = cluster;
let server, api;
beforeAll(async () => {
  server = await startServe({ kubeconfig: cluster.kubeconfig });
  api = server.api;
});
afterAll(() => server?.stop());

const coloured = (name, colour) => configMap(name, { colour });
const sourceOf = (desired, live) => reviewedSource(cluster, api, desired, live);
const refresh = (source) => api.call("POST", `/sources/${source}/refresh`);
const share = async (request) => `/shared/${(await api.call("POST", "/shares", request)).url.split("/share/")[1]}`;
const statusOf = async (path) => (await api.request("GET", path)).status;

test("a revision's link shows no diff that came after it", async () => {
  const live = [coloured("a", "red"), coloured("b", "blue")];
  const { source, revisionId, open, edit } = await sourceOf([coloured("a", "blue"), coloured("b", "blue")], live);
  const member = await open("a");
  const link = await share({ revisionId });
  for (const name of ["a", "b"]) await edit(name, { colour: "canary" });
  await refresh(source);

  const { revision } = await api.get(link);
  expect(revision.reconciliations).toMatchObject([{ id: member.id, state: "superseded" }]);
  expect(JSON.stringify(revision)).not.toContain("canary");
  expect(await statusOf(`${link}/reconciliations/${member.id}`)).toBe(200);
  for (const name of ["a", "b"]) expect(await statusOf(`${link}/reconciliations/${(await open(name)).id}`)).toBe(404);
  expect((await api.get(await share({ revisionId }))).revision.reconciliations).toHaveLength(2);
});

test("a revision does not inherit an older change of an object that cannot be planned", async () => {
  const held = { ...coloured("a", "red"), metadata: { name: "a", finalizers: ["example.com/hold"] } };
  const { source, push, verdict } = await sourceOf([coloured("a", "blue")]);
  await admin.apply(inNamespace(source, held), { manager: "holder" });
  await refresh(source);
  await cluster.kubectl(["delete", "configmap", "a", "-n", source, "--wait=false"]);
  await refresh(source);
  expect(await verdict("a")).toBe("unknown");

  await push([coloured("a", "green")]);
  const { revisionId } = await push([coloured("a", "green"), coloured("b", "green")]);
  expect((await api.get(`/revisions/${revisionId}`)).reconciliations).toMatchObject([{ object: { name: "b" } }]);
});

describe("keeping a field", () => {
  const preview = async (source, path, scope) =>
    api.request("POST", `/sources/${source}/rules/preview`, {
      objectId: (await api.object({ source })).id,
      path,
      scope,
    });

  test("of a list without keys keeps that item, until a time in any zone", async () => {
    const template = (args) => ({
      apiVersion: "v1",
      kind: "PodTemplate",
      metadata: { name: "web" },
      template: { spec: { containers: [{ name: "web", image: "web", args }] } },
    });
    const { source, open, verdict } = await sourceOf([template(["a", "b"])], [template(["a", "b"])]);
    await admin.patch(inNamespace(source, template()), "merge", template(["--debug", "a", "b"]), {
      manager: "kubectl-edit",
    });
    await refresh(source);
    const { id, digest } = await open("web");

    const list = "template.spec.containers[name=web].args";
    const { rule } = (await preview(source, `${list}[0]`, "object")).body;
    expect(rule).toMatchObject({ paths: [`${list}[*]`], value: "--debug", insteadOf: null });
    await api.call("POST", `/sources/${source}/rules`, {
      rule,
      reason: "Debugging",
      expiresAt: "2999-01-01T00:00:00+01:00",
    });
    expect(await verdict("web")).toBe("in-sync");
    const late = await api.request("POST", `/reconciliations/${id}/approve`, { digest });
    expect(late.body.detail).toContain("No write is needed any more.");
  });

  test("by manager is refused for a change to the manifest, and for any deployer", async () => {
    const { source, push, edit } = await sourceOf([coloured("a", "red")], [coloured("a", "red")]);
    const refusal = async () => (await preview(source, "data.colour", "manager")).body.detail;
    await push([coloured("a", "blue")]);
    expect(await refusal()).toContain("has not drifted");

    await push([coloured("a", "red")], { adopt: ["our-pipeline"] });
    for (const manager of ["helm", "our-pipeline"]) {
      await edit("a", { colour: manager }, manager);
      await refresh(source);
      expect(await refusal()).toContain(`${manager} also deploys manifests`);
    }
  });
});

test("the history tells who changed a source and who deleted it, which ends its links", async () => {
  const objects = [coloured("a", "blue")];
  const [{ source, revisionId, push, open }, other] = [await sourceOf(objects), await sourceOf(objects)];
  const links = [await share({ revisionId }), await share({ reconciliationId: (await open("a")).id })];
  const otherLink = await share({ revisionId: other.revisionId });
  const history = async (type) => (await api.get(`/history?source=${source}&type=${type}`)).items;

  const settings = { adopt: ["our-pipeline"], rules: [{ compare: "ignore", paths: ["data.size"] }] };
  await push(objects, settings);
  await push(objects, settings);
  expect(await history("source-changed")).toMatchObject([{ by: "admin", message: 'adopt: [] → ["our-pipeline"]' }]);

  await api.call("DELETE", `/sources/${source}`);
  expect(await history("source-deleted")).toMatchObject([{ by: "admin" }]);
  expect(await history("rules-changed")).toMatchObject([
    { by: "admin", summary: "1 rule removed" },
    { summary: "1 rule added" },
  ]);
  expect(await history("share-revoked")).toMatchObject([{ by: "admin" }, { by: "admin" }]);
  expect(await Promise.all([...links, otherLink].map(statusOf))).toEqual([404, 404, 200]);
});
