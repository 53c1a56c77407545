import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { initRepository, serveRepositories } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";
import { Inputs } from "../render/inputs";
import { authorsOf } from "./authors";
import { checkOut } from "./git";
import { openGit } from "./session";

test("authors are traced over HTTP, past the commits that are fetched first", async () => {
  const [root, scratch] = [folderForTest(), folderForTest()];
  const repository = initRepository(join(root, "repo"));
  repository.git("config", "uploadpack.allowFilter", "true");
  const commit = (...args) => repository.git("commit", "--quiet", "--allow-empty", "--message", "Change", ...args);
  commit("--author=Bo <bo@example.com>");
  const since = repository.commit("Loaded", { "a.yaml": "" });
  commit("--author=Ann <ann@example.com>");
  for (let count = 0; count < 101; count++) commit();
  const server = await serveRepositories(root, "right-token");
  onTestFinished(() => (server.close(), void vi.unstubAllEnvs()));
  vi.stubEnv("TEAM_TOKEN", "right-token");

  const settings = { url: `${server.url}/repo`, credential: "team", path: "." };
  const credentials = { team: { type: "token", url: server.url, token: { env: "TEAM_TOKEN" } } };
  const session = await openGit(scratch, settings, { roots: [], credentials }, false);
  const checkout = await checkOut(session, scratch, "refs/heads/main", settings);
  const span = { name: "refs/heads/main", hash: checkout.commit.hash, since, inputs: new Inputs(checkout.root) };
  expect((await authorsOf(session, scratch, span)).map(({ name }) => name)).toEqual(["Test Author", "Ann"]);
}, 60_000);
