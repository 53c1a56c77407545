import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { freePort } from "../../lib/sandbox/control-plane";
import { apiClient } from "../support/api-client";
import { startConfigured, startServe } from "../support/driftgate";
import { configMap, inNamespace } from "../support/engine";
import { installGate } from "../support/gate";
import { sharedCluster } from "../support/shared-cluster";
import { GROUP_ROLES, startTeam } from "../support/team";
import { folderForTest } from "../support/test-folder";

const cluster = sharedCluster();
const freeze = [{ from: "2020-01-01T00:00:00Z", until: "2100-01-01T00:00:00Z" }];
const policies = [
  { name: "pair", match: { sources: ["pair-*"] }, approvals: 2 },
  { name: "sre", match: { sources: ["sre-*"] }, from: ["sre", "oncall"], freeze },
  { name: "frozen", match: { sources: ["frozen-*"] }, freeze },
];

let server, namespace;
beforeAll(async () => {
  namespace = await cluster.namespace("leavers");
  const args = ["--gate-port", String(await freePort())];
  server = await startTeam({ kubeconfig: cluster.kubeconfig, config: { policies }, args });
});
afterAll(() => server?.stop());

async function change(source, { api } = server) {
  await api.push(source, [configMap(source, {})], { namespace });
  return api.reconciliation({ source });
}
const approve = (api, { id, digest }, more) => api.call("POST", `/reconciliations/${id}/approve`, { digest, ...more });
const now = ({ id }, { api } = server) => api.get(`/reconciliations/${id}`);
const lapses = async ({ object }) =>
  (await server.api.get(`/audit?type=approval-lapsed&object=${object.id}`)).items.map(({ message }) => message);
const statusOf = async (api, path) => (await api.request("GET", path)).status;
const linkBy = async (api, { id }) =>
  `/shared/${(await api.call("POST", "/shares", { reconciliationId: id })).url.split("/").at(-1)}`;

test("half a quorum is lost with the approver's role, and does not come back with it", async () => {
  const review = await change("pair-role");
  await approve((await server.person("ann", ["approvers"])).session, review);
  await server.person("ann", ["viewers"]);
  expect(await lapses(review)).toEqual([expect.stringContaining("no longer hold the approver role")]);
  await server.person("ann", ["approvers"]);
  expect(await approve((await server.person("bo", ["approvers"])).api, review)).toMatchObject({
    state: "pending",
    approval: { needs: "1 of 2" },
  });
});

test("an approval that waits for a freeze is lost with the last group that made it count", async () => {
  const review = await change("sre-group");
  await approve((await server.person("cy", ["approvers", "sre", "oncall", "chess"])).session, review);
  await server.person("cy", ["approvers", "oncall"]);
  expect((await now(review)).state).toBe("approved");
  await server.person("cy", ["approvers"]);
  expect((await now(review)).state).toBe("pending");
  expect(await lapses(review)).toEqual([expect.stringContaining("no longer in a group")]);
});

test("a gate admits nothing on the approval, or the override, of someone who has lost the role for it", async () => {
  for (const [name, group, more] of [
    ["plain-gate", "approvers", {}],
    ["pair-gate", "admins", { override: "An outage" }],
  ]) {
    const gated = await cluster.namespace(name);
    const { remove } = await installGate(cluster, server, { name, namespaces: [gated], kinds: ["ConfigMap"] });
    onTestFinished(remove);
    const write = () => cluster.admin.create(inNamespace(gated, configMap("held", { a: "1" })));
    await expect(write()).rejects.toThrow("denied");
    const [review] = (await server.api.get(`/reconciliations?source=${name}`)).items;
    expect((await approve((await server.person("di", [group])).session, review, more)).state).toBe("approved");

    await server.person("di", [group === "admins" ? "approvers" : "viewers"]);
    await expect(write()).rejects.toThrow("denied");
    expect((await now(review)).state).toBe("pending");
  }
});

test("revoking a token ends the approvals and links made with it, and no others of its maker", async () => {
  const [byToken, bySession] = [await change("frozen-token"), await change("frozen-session")];
  const { api, session } = await server.person("ed", ["approvers"]);
  await approve(api, byToken);
  await approve(session, bySession);
  const links = [await linkBy(api, byToken), await linkBy(session, byToken)];

  await session.call("DELETE", `/tokens/${(await api.get("/me")).via.id}`);
  expect([await now(byToken), await now(bySession)]).toMatchObject([{ state: "pending" }, { state: "approved" }]);
  expect(await Promise.all(links.map((link) => statusOf(server.api, link)))).toEqual([404, 200]);
});

test("removing a person ends all that they hold, for good, and leaves their pipelines' tokens", async () => {
  const review = await change("frozen-removal");
  const { api, session } = await server.person("flo", ["admins"]);
  const { person } = await api.get("/me");
  const { token } = await session.call("POST", "/tokens", { name: "nightly", role: "submitter", pipeline: true });
  const pipeline = apiClient(server.url, token);
  await approve(session, review);
  const links = [await linkBy(session, review), await linkBy(api, review), await linkBy(pipeline, review)];

  const ended = await server.api.call("POST", "/people/remove", { person });
  expect(ended).toEqual({ sessions: 1, tokens: 1, links: 2, approvals: 1 });
  expect((await server.api.get("/people")).items.map((each) => each.person)).not.toContain(person);
  expect((await server.api.get("/audit?type=person-removed")).items).toMatchObject([
    { by: "admin", summary: expect.stringContaining("flo@example.com") },
  ]);

  const again = await server.person("flo", ["admins"]);
  expect(await Promise.all([session, api, pipeline].map((each) => statusOf(each, "/me")))).toEqual([401, 401, 200]);
  expect(await Promise.all(links.map((link) => statusOf(server.api, link)))).toEqual([404, 404, 200]);
  expect((await now(review)).state).toBe("pending");
  expect((await approve(again.session, review)).state).toBe("approved");
  expect((await server.api.request("POST", "/people/remove", { person: "nobody" })).status).toBe(404);
});

test("a start with other roles, or another provider, takes back approvals, and one with no file does not", async () => {
  const [dataDir, args] = [folderForTest(), ["--kubeconfig", cluster.kubeconfig]];
  const other = { role: "approver", groups: ["others"] };
  const config = { policies, roles: [...GROUP_ROLES, other] };
  const first = await startTeam({ kubeconfig: cluster.kubeconfig, config, dataDir });
  const reviews = [await change("frozen-kept", first), await change("frozen-lost", first)];
  await approve((await first.person("gil", ["approvers"])).api, reviews[0]);
  await approve((await first.person("hal", ["others"])).api, reviews[1]);
  await first.stop();

  const bare = await startServe({ kubeconfig: cluster.kubeconfig, dataDir });
  const kept = await Promise.all(reviews.map((review) => now(review, bare))).finally(() => bare.stop());
  expect(kept).toMatchObject([{ state: "approved" }, { state: "approved" }]);

  async function statesUnder(issuer) {
    const roles = [...GROUP_ROLES, { ...other, namespaces: ["elsewhere"] }];
    const next = await startConfigured({ policies, roles, oidc: { issuer, clientId: "driftgate" } }, { dataDir, args });
    return Promise.all(reviews.map(async (review) => (await now(review, next)).state)).finally(next.stop);
  }
  expect(await statesUnder(first.provider.issuer)).toEqual(["approved", "pending"]);
  expect(await statesUnder(`${first.provider.issuer}/other`)).toEqual(["pending", "pending"]);
});
