import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadSource } from "../../../e2e/support/fetching";
import { initRepository, serveRepositories } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";

test("authors are traced over HTTP, past the commits that are fetched first", async () => {
  const root = folderForTest();
  const repository = initRepository(join(root, "repo"));
  repository.git("config", "uploadpack.allowFilter", "true");
  const commit = (...args) => repository.git("commit", "--quiet", "--allow-empty", "--message", "Change", ...args);
  commit("--author=Bo <bo@example.com>");
  const since = repository.commit("Loaded", { "a.yaml": { apiVersion: "v1", kind: "List", items: [] } });
  commit("--author=Ann <ann@example.com>");
  for (let count = 0; count < 101; count++) commit();
  const server = await serveRepositories(root, "right-token");
  onTestFinished(() => (server.close(), void vi.unstubAllEnvs()));
  vi.stubEnv("TEAM_TOKEN", "right-token");

  const settings = { type: "git", url: `${server.url}/repo`, credential: "team", path: "." };
  const credentials = { team: { type: "token", url: server.url, token: { env: "TEAM_TOKEN" } } };
  const { provenance } = await loadSource(settings, { access: { credentials }, since });
  expect(provenance.authors.map(({ name }) => name)).toEqual(["Test Author", "Ann"]);
}, 60_000);
