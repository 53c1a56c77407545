import { once } from "node:events";
import { chmodSync, mkdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, expect, inject, onTestFinished, test, vi } from "vitest";
import { startControlPlane } from "../../lib/sandbox/control-plane";
import { processesIn } from "../support/processes";
import { removeFolder, temporaryFolder } from "../support/temporary-folder";
import { until } from "../support/until";

let dir;
beforeEach(() => void (dir = temporaryFolder()));
afterEach(() => {
  vi.unstubAllEnvs();
  removeFolder(dir);
});

const untilNothingRuns = () => until("every process to end", () => processesIn(dir).length === 0);

function expectEtcdClosedToOthers() {
  const { command } = processesIn(dir).find((each) => each.command.includes("--listen-client-urls"));
  const sockets = [...command.matchAll(/--listen-[\w-]+=(\S+)/g)].map(([, url]) => url.replace("unix://", ""));
  expect(sockets.map((name) => statSync(join(dir, name)).isSocket())).toEqual([true, true]);
  expect(statSync(dir).mode & 0o777).toBe(0o700);
}

test("a folder holds one cluster at a time, which comes back with its state even if its port is taken", async () => {
  chmodSync(dir, 0o755);
  const first = await startControlPlane({ dir });
  onTestFinished(first.stop);
  expectEtcdClosedToOthers();
  await first.kubectl(["create", "configmap", "kept"]);
  await expect(startControlPlane({ dir })).rejects.toThrow(`${dir} is in use by another Driftgate process`);
  await first.stop();
  await untilNothingRuns();

  const squatter = createServer().listen(Number(new URL(first.url).port), "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const second = await startControlPlane({ dir });
  onTestFinished(second.stop);
  expect(second.url).not.toBe(first.url);
  expect(await second.kubectl(["get", "configmap", "kept", "--output=name"])).toBe("configmap/kept\n");

  const etcd = processesIn(dir).find(({ command }) => command.startsWith(join(second.bin, "etcd")));
  process.kill(etcd.pid, "SIGKILL");
  expect((await second.crashed).message).toMatch(/^etcd ended with SIGKILL/);
  await second.stop();
});

test("a failed start quotes the program that failed, and leaves neither a process nor the lock", async () => {
  const assets = join(dir, "assets");
  mkdirSync(assets);
  for (const name of ["etcd", "kubectl"]) symlinkSync(join(inject("cluster").bin, name), join(assets, name));
  writeFileSync(join(assets, "kube-apiserver"), "#!/bin/sh\necho 'unknown flag' >&2; exit 3\n", { mode: 0o755 });
  vi.stubEnv("KUBEBUILDER_ASSETS", assets);

  for (let attempt = 0; attempt < 2; attempt++) {
    await expect(startControlPlane({ dir })).rejects.toThrow(/^kube-apiserver ended with code 3.*\nunknown flag$/);
    await untilNothingRuns();
  }
});

test("a start that is given up leaves no process", async () => {
  const stop = new AbortController();
  const starting = startControlPlane({ dir, signal: stop.signal });
  await until("the programs to start", () => processesIn(dir).length > 0);
  stop.abort(new Error("enough"));
  await expect(starting).rejects.toThrow("enough");
  await untilNothingRuns();
});
