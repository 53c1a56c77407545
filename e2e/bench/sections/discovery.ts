import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import PQueue from "p-queue";
import { expect, onTestFinished } from "vitest";
import { kubectlOn } from "../../../lib/sandbox/programs";
import { startCommand } from "../../support/command";
import { openCrd } from "../../support/deployers";
import { renderersFolder } from "../../support/programs";
import { LARGE, listAll, OBJECTS, startBench, type Bench, type Section } from "../bench";
import { count, cpuOf, memoryOf, poll, seconds, size, times } from "../figures";
import { fleetOf, yamlOf } from "../fleet";

const RELEASE_SIZE = 50;

/** A control plane that holds nothing but what the section installs, since discovery reads all of it. */
async function ownBench() {
  const bench = await startBench();
  onTestFinished(() => bench.cluster.stop());
  return bench;
}

/** Installs releases as Helm 4 would, only faster, each in a namespace of its own. One object of each is then edited. */
async function installReleases({ cluster: { admin } }: Bench, from: number, to: number) {
  async function install(name: string) {
    await admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
    const objects = fleetOf(name, RELEASE_SIZE).map((it) => ({ ...it, metadata: { ...it.metadata, namespace: name } }));
    // A cluster has few addresses for Services.
    for (const { kind, spec } of objects) if (kind === "Service") spec.clusterIP = "None";
    const chart = { metadata: { apiVersion: "v2", name: "fleet", version: "1.0.0" } };
    const release = {
      name,
      namespace: name,
      version: 1,
      info: { status: "deployed" },
      chart,
      manifest: yamlOf(objects),
    };
    await admin.create({
      ...{ apiVersion: "v1", kind: "Secret", type: "helm.sh/release.v1" },
      metadata: {
        name: `sh.helm.release.v1.${name}.v1`,
        namespace: name,
        labels: { owner: "helm", name, status: "deployed", version: "1" },
      },
      stringData: { release: gzipSync(JSON.stringify(release)).toString("base64") },
    });
    const annotations = { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": name };
    for (const object of objects)
      await admin.apply({ ...object, metadata: { ...object.metadata, annotations } }, { manager: "helm" });
    const edit = [{ op: "replace", path: "/spec/template/spec/containers/0/image", value: "hotfix" }];
    await admin.patch(objects[0], "json", edit, { manager: "kubectl-set" });
  }
  const numbers = Array.from({ length: to - from }, (_, n) => from + n);
  await new PQueue({ concurrency: 24 }).addAll(numbers.map((n) => () => install(`team-${n}`)));
}

/** `driftgate drift`, beside the pipeline that people use for the same question. */
export const drift: Section = async () => {
  const [bench, releases] = [await ownBench(), OBJECTS / RELEASE_SIZE];
  const { kubeconfig, address } = bench.cluster;
  await installReleases(bench, 0, releases);
  const program = join(await renderersFolder(), "helm");
  const helm = async (...args) => (await promisify(execFile)(program, [...args, "--kubeconfig", kubeconfig])).stdout;
  const kubectl = kubectlOn(join(address.bin, "kubectl"), kubeconfig);

  const theirs = await bench.measure(async () => {
    const listed = JSON.parse(await helm("list", "-A", "--max=0", "-o", "json"));
    const differs = async ({ name, namespace }) =>
      kubectl(
        ["diff", "--server-side", "--force-conflicts", "-f", "-"],
        await helm("get", "manifest", name, "-n", namespace),
      ).catch((error) => error.cause?.code);
    return new PQueue({ concurrency: 4 }).addAll(listed.map((release) => () => differs(release)));
  });
  expect(theirs.result).toEqual(Array(releases).fill(1));

  const ours = await bench.measure(() => startCommand(["drift", "--kubeconfig", kubeconfig, "-o", "json"], {}).result);
  expect(ours.result.code, ours.result.stderr).toBe(1);
  expect(JSON.parse(ours.result.stdout).objects).toHaveLength(releases);

  const row = (label, { ms, requests }) => [label, seconds(ms), count(requests), times(theirs.ms / ms)];
  return [
    [`${count(releases)} releases of ${RELEASE_SIZE} objects, one edited in each`, "Time", "Requests", "Speed"],
    row("`helm get manifest`, then `kubectl diff`, four at a time", theirs),
    row("`driftgate drift`", ours),
  ];
};

/** From the start of `serve --discover` until every object has its verdict, at two sizes. */
export const discovery: Section = async () => {
  const bench = await ownBench();
  const rows = [];
  let installed = 0;
  for (const objects of [OBJECTS, LARGE]) {
    const releases = objects / RELEASE_SIZE;
    await installReleases(bench, installed, releases);
    installed = releases;
    const {
      result: server,
      ms,
      requests,
    } = await bench.measure(async () => {
      const started = await bench.serve({ args: ["--discover"] });
      await poll(500, async () => {
        const { verdict } = await started.api.get("/objects/facets");
        const countOf = (wanted) => verdict.find(({ value }) => value === wanted)?.count ?? 0;
        return countOf("update") === releases && countOf("in-sync") >= objects - releases;
      });
      return started;
    });
    const { pid } = server.child;
    rows.push([count(objects), seconds(ms), seconds(cpuOf(pid).own), count(requests), size(memoryOf(pid).peak)]);
    expect(await listAll(server.api, "/reconciliations?state=pending")).toHaveLength(releases);
    await server.stop();
  }
  return [["Objects that `serve --discover` finds", "Time", "CPU time", "Requests", "Peak memory"], ...rows];
};

const [KINDS, EACH] = [150, 3];

/** The watches that stay open for a source of many kinds, whose objects lie in several namespaces. */
export const connections: Section = async () => {
  const bench = await ownBench();
  const { admin, audit } = bench.cluster;
  const kinds = Array.from({ length: KINDS }, (_, n) => `Kind${n}`);
  for (const kind of kinds) await admin.create(openCrd(kind, "many.example.com"));
  await bench.cluster.installCrd(openCrd(kinds.at(-1), "many.example.com"));
  const objects = kinds.flatMap((kind) =>
    Array.from({ length: EACH }, (_, n) => ({
      apiVersion: "many.example.com/v1",
      kind,
      metadata: { name: "one", namespace: `zone-${n}` },
    })),
  );
  for (const object of objects) await admin.apply(object, { manager: "kubectl" });

  const server = await bench.serve();
  expect((await server.api.push("many", objects)).counts["in-sync"]).toBe(objects.length);
  const watches = await audit.requests({ user: "driftgate", verb: "watch" });
  const paths = new Set(watches.map(({ uri }) => uri.replace(/&?(resourceVersion|timeoutSeconds)=\d+/g, "")));
  return [
    [`${count(objects.length)} objects of ${KINDS} kinds`, "Measured"],
    ["Watches, with the one on CRDs", count(paths.size)],
  ];
};
