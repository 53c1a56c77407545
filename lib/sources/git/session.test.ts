import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import ssh2 from "ssh2";
import { expect, onTestFinished, test } from "vitest";
import { loadSource } from "../../../e2e/support/fetching";
import { initRepository, writeFiles } from "../../../e2e/support/repository";
import { folderForTest } from "../../../e2e/support/test-folder";

/** Serves one repository on loopback, to the holder of one key. */
async function serveOverSsh(repository, host, user) {
  const allowed = ssh2.utils.parseKey(user.public).getPublicSSH();
  const server = new ssh2.Server({ hostKeys: [host.private] }, (client) => {
    client.on("error", () => undefined);
    client.on("authentication", (attempt) =>
      attempt.key?.data.equals(allowed) ? attempt.accept() : attempt.reject(["publickey"]),
    );
    client.on("session", (open) =>
      open().on("exec", (accept) => {
        const [channel, git] = [accept(), spawn("git", ["upload-pack", repository])];
        channel.pipe(git.stdin.on("error", () => undefined));
        git.stdout.pipe(channel, { end: false });
        git.on("close", (code) => (channel.exit(code), channel.end()));
      }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

test("SSH takes the credential's key, and trusts only its known hosts", async () => {
  const folder = folderForTest();
  const repository = initRepository(join(folder, "repo"));
  const hash = repository.commit("First", { "a.yaml": { apiVersion: "v1", kind: "List", items: [] } });
  const [host, user, stranger] = [1, 2, 3].map(() => ssh2.utils.generateKeyPairSync("ecdsa", { bits: 256 }));
  const port = await serveOverSsh(repository.path, host, user);
  const url = `ssh://git@127.0.0.1:${port}/repo`;

  function fetchWith(key, known) {
    writeFiles(folder, { key: key.private.replaceAll("\n", "\r\n"), hosts: `[127.0.0.1]:${port} ${known.public}` });
    const team = { type: "ssh", url, key: { file: join(folder, "key") }, knownHosts: { file: join(folder, "hosts") } };
    return loadSource(
      { type: "git", url, path: ".", credential: "team" },
      { access: { roots: [], credentials: { team } } },
    );
  }
  expect((await fetchWith(user, host)).commit.hash).toBe(hash);
  await expect(fetchWith(stranger, host)).rejects.toThrow("Permission denied");
  await expect(fetchWith(user, stranger)).rejects.toThrow("Host key verification failed");
});
