import { afterAll, beforeAll, expect } from "vitest";
import { OPERATIONS } from "../../lib/api/operations";
import { startServe } from "./driftgate";
import { configMap } from "./engine";
import { reviewedSource } from "./reviewed-source";
import { sharedCluster } from "./shared-cluster";

export const coloured = (name, colour, more = {}) => configMap(name, { colour, ...more });
export const secret = (password) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "db" },
  stringData: { password },
});

/** An answer, once it is known to be as the contract says. */
export function checked(route, answer) {
  expect(OPERATIONS[route].response.parse(answer)).toEqual(answer);
  return answer;
}

/** A server for the calling file. `server` and `api` are filled in before its first test. */
export function reviewServer() {
  const cluster = sharedCluster();
  const server = {} as Awaited<ReturnType<typeof startServe>>;
  const api = {} as typeof server.api;
  beforeAll(async () => {
    Object.assign(server, await startServe({ kubeconfig: cluster.kubeconfig }));
    Object.assign(api, server.api);
  });
  afterAll(() => server.stop?.());
  return {
    cluster,
    admin: cluster.admin,
    server,
    api,
    sourceOf: (desired, live) => reviewedSource(cluster, api, desired, live),
    history: async (query) => checked("GET /history", await api.get(`/history?${query}`)).items,
    problem: async (...request) => (await api.request(...request)).body,
  };
}
