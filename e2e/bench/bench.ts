import { writeFileSync } from "node:fs";
import { join } from "node:path";
import PQueue from "p-queue";
import { expect, onTestFinished } from "vitest";
import { kubectlOn } from "../../lib/sandbox/programs";
import { startServe } from "../support/driftgate";
import { processesIn } from "../support/processes";
import { startTestCluster } from "../support/test-cluster";
import { cpuOf, type Table } from "./figures";
import { fleetOf, NAMESPACES, QUEUE_CRD, releaseOf } from "./fleet";

export const setting = (name: string, usual: number) => Number(process.env[`BENCH_${name}`] ?? usual);

export const OBJECTS = setting("OBJECTS", 5000);
export const LARGE = setting("LARGE", 50_000);

export type Bench = Awaited<ReturnType<typeof startBench>>;
export type Server = Awaited<ReturnType<typeof startServe>>;
/** Runs as a test: it checks with `expect` that the work was really done, and may use `onTestFinished`. */
export type Section = (bench: Bench) => Promise<Table>;

/** What sections share: one control plane with no controllers, and the fleets that are installed in it. */
export async function startBench() {
  const cluster = await startTestCluster({ controllers: false });
  const { admin, address } = cluster;
  await cluster.installCrd(QUEUE_CRD);
  for (const name of NAMESPACES) await admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
  const planePids = processesIn(address.dir).map(({ pid }) => pid);
  const installed = new Map<string, number>();
  const releases = new Map<string, ReturnType<typeof releaseOf>>();

  const requests = async () => (await cluster.audit.requests({ user: "driftgate" })).length;
  const planeCpu = () => planePids.reduce((sum, pid) => sum + cpuOf(pid).own, 0);

  /** Starts a meter of the time, the control plane's CPU time, and the requests of Driftgate or kubectl. */
  async function spent() {
    const start = { requests: await requests(), planeCpu: planeCpu(), ms: performance.now() };
    return async () => ({
      ms: performance.now() - start.ms,
      planeCpu: planeCpu() - start.planeCpu,
      requests: (await requests()) - start.requests,
    });
  }

  async function measure<Result>(work: () => Promise<Result>) {
    const soFar = await spent();
    return { result: await work(), ...(await soFar()) };
  }

  /** Grows a fleet to this size, and gives its manifests. Half is applied as by kubectl, and half created as by Helm. */
  async function install(fleet: string, count: number) {
    const from = installed.get(fleet) ?? 0;
    const put = (object, n) => () =>
      (Math.floor(n / 5) % 2 ? admin.create(object, { manager: "helm" }) : admin.apply(object, { manager: "kubectl" }))
        // Keeping every answer would take more memory than Driftgate does.
        .then(() => undefined);
    await new PQueue({ concurrency: 24 }).addAll(fleetOf(fleet, count).map(put).slice(from));
    installed.set(fleet, Math.max(from, count));
    const key = `${fleet} ${count}`;
    if (!releases.has(key)) releases.set(key, releaseOf(fleet, count));
    return releases.get(key);
  }

  return {
    cluster,
    spent,
    measure,
    install,
    /** As the same user as Driftgate. */
    kubectl: (args: string[], kubeconfig = cluster.kubeconfig) =>
      kubectlOn(join(address.bin, "kubectl"), kubeconfig)(args),
    /** Figures that a later section compares its own with. */
    earlier: {} as { firstReviewMs?: number },

    /** A new server, which ends with the section. */
    async serve(options: Parameters<typeof startServe>[0] = {}) {
      const server = await startServe({ kubeconfig: cluster.kubeconfig, ...options });
      onTestFinished(() => server.stop().then(() => undefined));
      return server;
    },

    /** From sending the manifests to having the list of what differs, which must be exactly what was changed. */
    async review({ api }: Server, { text, changed }: ReturnType<typeof releaseOf>) {
      const measured = await measure(async () => {
        await api.push("fleet", text);
        return listAll(api, "/objects?verdict=update");
      });
      expect(measured.result.map(({ kind, name }) => `${kind}/${name}`).sort()).toEqual(changed.toSorted());
      return measured;
    },

    fileOf(text: string) {
      const file = join(address.dir, "manifests.yaml");
      writeFileSync(file, text);
      return file;
    },
  };
}

export async function listAll(api: Server["api"], path: string) {
  const items = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await api.get(`${path}&limit=1000${cursor && `&cursor=${encodeURIComponent(cursor)}`}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}
