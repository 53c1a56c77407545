import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { getRevisionRow } from "../../lib/store/revisions";
import { chartScene, mapTemplate } from "../support/charts";
import { helm3Folder, renderersFolder } from "../support/programs";
import { endPods, helmHook, pod } from "../support/releases";
import { sharedCluster } from "../support/shared-cluster";
import { until } from "../support/until";

const cluster = sharedCluster();
const { PATH } = process.env;

test.each([
  ["Helm 4", renderersFolder],
  ["Helm 3", helm3Folder],
])("with %s, a chart's hooks run once around its changes, though a lookup sees those", async (_, folder) => {
  process.env.PATH = [await folder(), PATH].join(delimiter);
  const hook = (name, events) => JSON.stringify(helmHook(pod(name, "task:{{ .Values.version }}"), events));
  const live = '(lookup "v1" "ConfigMap" .Release.Namespace "settings")';
  const scene = await chartScene(
    cluster,
    {
      settings: mapTemplate("settings", { version: "v{{ .Values.version }}" }),
      migrate: hook("migrate", "pre-install,pre-upgrade"),
      seed: hook("seed", "post-upgrade").replace("task:", `from-{{ dig \`data\` \`version\` \`none\` ${live} }}:`),
    },
    { version: 1 },
  );
  const { namespace } = scene;
  await scene.helm("--no-hooks");
  const gate = await scene.serve();
  expect(await gate.history()).toEqual([]);

  const { revisionId } = await scene.change({ version: 2 });
  await gate.approveAll(await gate.history());
  await endPods(cluster.admin, namespace, "migrate", "Succeeded");
  await until("the post hook", () => cluster.admin.get(scene.at("Pod", "seed")));
  expect((await scene.restart()).revisionId).toBe(revisionId);
  await endPods(cluster.admin, namespace, "seed", "Succeeded");
  await until("its end", async () => (await getRevisionRow(scene.gate.store, revisionId)).outcome === "healthy");
  await scene.refresh();

  expect(await scene.gate.history({ state: ["pending"] })).toEqual([]);
  const writes = await cluster.audit.writes({ namespace, user: "driftgate" });
  expect(writes.filter(({ resource }) => resource === "pods").map(({ verb, name }) => `${verb} ${name}`)).toEqual([
    "create migrate",
    "create seed",
  ]);
  const record = await cluster.admin.get(scene.at("Secret", "sh.helm.release.v1.app.v2"));
  expect(record.metadata.labels.status).toBe("deployed");
});
