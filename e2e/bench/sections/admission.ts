import { expect, onTestFinished } from "vitest";
import { installGate } from "../../support/gate";
import { listAll, setting, type Section } from "../bench";
import { count, cpuOf, millis, percentile, poll, timed } from "../figures";
import { fleetOf } from "../fleet";

const WRITES = setting("WRITES", 200);
const [FREE, OBSERVED, HELD] = ["admission-free", "admission-observed", "admission-held"];

/** Each gated write follows the same write to a twin in a namespace with no gate, so both meet the same machine. */
export const admission: Section = async ({ cluster, serve }) => {
  const { admin } = cluster;
  const [model] = fleetOf("admission", 1);
  for (const namespace of [FREE, OBSERVED, HELD]) {
    await admin.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } });
    for (let n = 0; n < WRITES; n++) await admin.create({ ...model, metadata: { namespace, name: `app-${n}` } });
  }
  const server = await serve({ args: ["--gate-port", "0"] });
  const { api } = server;
  const rules = [{ paths: ["metadata.annotations.seen"], compare: "ignore" }];
  for (const [mode, name] of Object.entries({ observe: OBSERVED, hold: HELD })) {
    const gate = await installGate(cluster, server, {
      name,
      mode,
      namespaces: [name],
      kinds: ["Deployment.apps"],
      rules,
    });
    onTestFinished(gate.remove);
  }
  const inState = (state: string, source: string) => listAll(api, `/reconciliations?state=${state}&source=${source}`);

  function write(namespace: string, n: number, patch: object, query = "") {
    const path = `/apis/apps/v1/namespaces/${namespace}/deployments/app-${n}${query}`;
    return timed(() =>
      admin.send("PATCH", path, patch, "application/merge-patch+json").then(
        () => 200,
        ({ status }) => status,
      ),
    );
  }

  async function row(label: string, namespace: string, patch: object, status: number) {
    const [free, gated, cpuBefore] = [[], [], cpuOf(server.child.pid).own];
    for (let n = 0; n < WRITES; n++) {
      // A held write is never stored, so its twin is a dry run.
      const twin = await write(FREE, n, patch, status === 200 ? "" : "?dryRun=All");
      const own = await write(namespace, n, patch);
      expect([twin.result, own.result], label).toEqual([200, status]);
      free.push(twin.ms);
      gated.push(own.ms);
    }
    const cells = [50, 99].flatMap((rank) => {
      const [without, within] = [percentile(free, rank), percentile(gated, rank)];
      return [millis(without), millis(within - without)];
    });
    return [label, ...cells, millis((cpuOf(server.child.pid).own - cpuBefore) / WRITES)];
  }

  const seen = (value: string) => ({ metadata: { annotations: { seen: value } } });
  await row("Uncounted, to open connections and load the schema", HELD, seen("1"), 200);
  const rows = [await row("Admitted, since a rule ignores the field", HELD, seen("2"), 200)];

  rows.push(await row("Observed", OBSERVED, { spec: { replicas: 4 } }, 200));
  await poll(100, async () => (await inState("applied", OBSERVED)).length === WRITES);

  const change = { spec: { replicas: 5 } };
  rows.push(await row("Held, at its first try", HELD, change, 403), await row("Held, at a retry", HELD, change, 403));
  const items = (await inState("pending", HELD)).map(({ id, digest }) => ({ id, digest }));
  expect(items).toHaveLength(WRITES);
  await api.call("POST", "/reconciliations/approve", { items });
  rows.push(await row("Admitted on its approval", HELD, change, 200));

  const columns = ["Median, no gate", "Added", "p99, no gate", "Added", "Own CPU time, each"];
  return [[`${count(WRITES)} updates of Deployments`, ...columns], ...rows];
};
