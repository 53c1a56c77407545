import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import PQueue from "p-queue";
import { expect, test } from "playwright/test";
import { runProgram } from "../../lib/sandbox/programs";
import { CASE_FILES, installCaseCrds, loadCase, needsServer } from "../support/case-files";
import { runCase } from "../support/case-runner";
import { libraryTool } from "../support/case-tools";
import { startTestCluster } from "../support/test-cluster";

const TSC = createRequire(import.meta.url).resolve("typescript/bin/tsc");

const CONSUMER = `
import { plan, type Plan, type PlanInput, type Rule } from "driftgate/plan";
const rules: Rule[] = [{ compare: "ignore", paths: ["spec.replicas"] }];
const desired = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data: { a: "1" } };
const input: PlanInput = { desired: { ...desired, data: {} }, observed: { ...desired, data: {} }, rules };
export const general: Plan = plan(input);
const result = plan({ desired, observed: null, previous: undefined, fieldManager: ["a"] });
export const sent: string | undefined = result.verdict === "create" ? result.object.data.a : result.fields[0]?.path;
// @ts-expect-error Only an update has a patch.
result.patch;
// @ts-expect-error There is no such rule.
plan({ desired, observed: null, rules: [{ compare: "loosely", paths: [] }] });
// @ts-expect-error A missing object is null.
plan({ desired });
`;

const LOGGER = `
import { writeSync } from "node:fs";
export const load = (url, context, next) => (writeSync(1, url + "\\n"), next(url, context));
`;

/** The tests of driftgate/plan, as it is installed in the folder that `project` gives. */
export function testInstalledLibrary(project: () => string) {
  function write(name: string, text: string) {
    writeFileSync(join(project(), name), text);
    return join(project(), name);
  }
  async function compile(file: string, options: object) {
    const compilerOptions = { strict: true, target: "es2022", types: [], ...options };
    const config = write("tsconfig.json", JSON.stringify({ compilerOptions, files: [file] }));
    const complaints = await runProgram(process.execPath, [TSC, "-p", config]).catch((error) => error);
    expect(complaints).toBe("");
  }

  test("the library loads only itself and three small packages", async () => {
    write("logger.mjs", LOGGER);
    const main = `(await import("node:module")).register("./logger.mjs", import.meta.url); await import("driftgate/plan");`;
    const loaded = await runProgram(process.execPath, [write("load.mjs", main)]);
    const names = loaded
      .trim()
      .split("\n")
      .map((url) => url.replace(/.*node_modules\/([^/]+).*/, "$1"));
    expect([...new Set(names)].sort()).toEqual(["diff", "driftgate", "fastest-levenshtein", "zod"]);
  });

  for (const [module, moduleResolution] of [
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ]) {
    test(`the library's types hold under ${moduleResolution} resolution`, async () => {
      const options = { module, moduleResolution, exactOptionalPropertyTypes: true, noEmit: true };
      await compile(write("consumer.mts", CONSUMER), options);
    });
  }

  test.describe("on a cluster", () => {
    let cluster;
    test.beforeAll(async () => (cluster = await startTestCluster()));
    test.afterAll(() => cluster?.stop());

    test("the documented example compiles, and writes only when it has to", async () => {
      const page = readFileSync(join(project(), "node_modules/driftgate/docs/reference/library.md"), "utf8");
      await compile(write("example.mts", /```ts\n(.*?)```/s.exec(page)[1]), { module: "nodenext", skipLibCheck: true });
      const { reconcile } = await import(pathToFileURL(join(project(), "example.mjs")).href);
      const client = write("client.mjs", 'export * from "@kubernetes/client-node";');
      const { CoreV1Api, KubeConfig } = await import(pathToFileURL(client).href);
      const config = new KubeConfig();
      config.loadFromFile(cluster.kubeconfig);
      const [api, namespace] = [config.makeApiClient(CoreV1Api), await cluster.namespace()];
      const live = () =>
        cluster.admin.get({ apiVersion: "v1", kind: "Service", metadata: { namespace, name: "shop" } });

      expect(await reconcile(api, namespace, [80, 81])).toEqual(["spec added"]);
      const { clusterIP } = (await live()).spec;
      expect(await reconcile(api, namespace, [80, 81])).toEqual([]);
      expect(await reconcile(api, namespace, [80])).toEqual(["spec.ports[port=81,protocol=TCP] removed"]);
      expect((await live()).spec).toMatchObject({ clusterIP, ports: [{ port: 80 }] });
      expect(await reconcile(api, namespace, [80])).toEqual([]);
    });

    test("the library passes every case that needs no server's judgement", async () => {
      test.setTimeout(600_000);
      const { plan } = await import(pathToFileURL(write("library.mjs", 'export * from "driftgate/plan";')).href);
      await installCaseCrds(cluster);
      const files = CASE_FILES.filter((file) => {
        const story = loadCase(file);
        return !needsServer(story) && (cluster.hasControllers || !story.needsControllers);
      });
      const failures = [];
      const play = (file) => async () => {
        const namespace = await cluster.namespace("case");
        await runCase(loadCase(file, namespace), namespace, cluster, libraryTool(plan, cluster)).catch((error) =>
          failures.push(`${file}: ${error.message}`),
        );
      };
      await new PQueue({ concurrency: 5 }).addAll(files.map(play));
      console.log(`${files.length - failures.length} of ${files.length} pass, of ${CASE_FILES.length} cases in all.`);
      expect(failures).toEqual([]);
      expect(files.length).toBeGreaterThan(CASE_FILES.length / 2);
    });
  });
}
