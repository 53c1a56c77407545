import { pino } from "pino";
import { onTestFinished } from "vitest";
import type { Cluster } from "../../lib/cluster/cluster";
import { connectCluster } from "../../lib/cluster/connect";
import { NO_ACCESS, type FetchAccess } from "../../lib/config/fetch-access";
import { startEngine } from "../../lib/engine/engine";
import { printJson } from "../../lib/manifest/json-text";
import { parseManifests } from "../../lib/manifest/parse";
import { objectQuerySchema, reconciliationQuerySchema, sourceSettingsSchema } from "../../lib/model/records";
import { decide, decideBatch } from "../../lib/review/decide";
import { getFullObject } from "../../lib/review/read";
import { Fetcher } from "../../lib/sources/remotes/fetcher";
import { listObjects } from "../../lib/store/objects";
import { getReconciliation, listReconciliations } from "../../lib/store/reconciliations";
import { copyState, openTestStore } from "./database";
import { removeFolder, temporaryFolder } from "./temporary-folder";
import { until } from "./until";

interface Options {
  kubeconfig: string;
  /** The namespace of the source `app`. */
  namespace?: string;
  dataDir?: string;
  access?: Partial<FetchAccess>;
  /** Replaces some of the client's calls, to act at an exact moment or to lose an answer. */
  intercept?: (real: Cluster) => Partial<Cluster>;
}

const TESTER = { person: "tester", name: "tester", email: null, groups: [], grants: [] };

function folderForTest() {
  const dir = temporaryFolder();
  onTestFinished(() => removeFolder(dir));
  return dir;
}

/** The engine, its store and its reviews in this process, until the test ends. */
export async function startTestEngine({
  kubeconfig,
  namespace,
  dataDir = folderForTest(),
  intercept,
  access,
}: Options) {
  const logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  const store = await openTestStore(dataDir);
  const real = connectCluster({ kubeconfig });
  const cluster = {
    ...real,
    ...intercept?.(real),
    actingAs: (account) => (account ? real.actingAs(account) : cluster),
  };
  const fetcher = new Fetcher({ ...NO_ACCESS, ...access });
  const engine = await startEngine({ store, cluster, log, fetcher });
  engine.startWriting();

  let stopped;
  const stop = () =>
    (stopped ??= engine
      .stop()
      .then(() => fetcher.close())
      .then(() => (real.close(), store.close())));
  onTestFinished(stop);

  const put = (name, settings) =>
    engine.sources.put(name, sourceSettingsSchema.parse({ type: "push", ...settings }), "tester");
  const rows = async (query = {}) =>
    (await listObjects(store, objectQuerySchema.parse({ limit: 1000, ...query }))).items;
  const reconciliation = (id) => getReconciliation(store, id);
  const object = async (name, source = "app") => {
    const [row] = await rows({ name, source });
    return row && getFullObject(store, row.id, ({ id }) => engine.planInFull(id));
  };
  if (namespace) await put("app", { namespace });

  return {
    ...{ dataDir, store, logged, sources: engine.sources, stop, put, rows, object, reconciliation },
    push: (objects, source = "app", by = "tester") =>
      engine.sources.push(source, parseManifests(printJson(objects)), by),
    history: async (query = {}) => (await listReconciliations(store, reconciliationQuerySchema.parse(query))).items,
    /** The object's open reconciliation. */
    open: async (name) => reconciliation((await object(name)).reconciliationId),
    decide: (decision, { id, digest, object }, by = TESTER, more = {}) =>
      decide(store, by, id, decision, { digest, confirm: object.name, ...more }),
    approveAll: (all, by = TESTER) =>
      decideBatch(store, by, "approve", {
        items: all.map(({ id, digest, object }) => ({ id, digest, confirm: object.name })),
      }),

    untilObject: (name, check, source = "app") =>
      until(`${name} to satisfy ${check}`, async () => {
        const found = await object(name, source);
        return found && check(found) && found;
      }),
    untilReconciliation: ({ id }, check) =>
      until(`the reconciliation to satisfy ${check}`, async () => {
        const found = await reconciliation(id);
        return check(found) && found;
      }),
    /** The reconciliation once it is neither approved nor applying. */
    outcome({ id }) {
      return this.untilReconciliation({ id }, ({ state }) => !["approved", "applying"].includes(state));
    },
    async apply(name) {
      return this.outcome(await this.decide("approve", await this.open(name)));
    },

    /** Gives a function that copies the data folder as a crash at that instant would leave it. */
    crashImage() {
      const dir = folderForTest();
      return { dir, take: () => copyState(dataDir, dir) };
    },
  };
}

export const configMap = (name, data, more = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data,
  ...more,
});
export const inNamespace = (namespace, object) => ({ ...object, metadata: { ...object.metadata, namespace } });

export function widgetCrd(
  group,
  scope = "Namespaced",
  spec = { type: "object", "x-kubernetes-preserve-unknown-fields": true },
) {
  const status = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec, status } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope,
      names: { kind: "Widget", plural: "widgets" },
      versions: [{ name: "v1", served: true, storage: true, schema, subresources: { status: {} } }],
    },
  };
}
export const widget = (group, name, spec) => ({ apiVersion: `${group}/v1`, kind: "Widget", metadata: { name }, spec });
