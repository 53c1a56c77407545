import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join, relative } from "node:path";
import type { JsonObject } from "../../../manifest/json";
import { printJson } from "../../../manifest/json-text";
import { decodeText, type Manifest } from "../../../manifest/parse";
import { foldStringData } from "../../../manifest/secret";
import { findProgram, run, type Run } from "../../program";
import { Inputs, manifestsOf } from "../inputs";
import { RENDER_SECONDS } from "../recipe";
import type { ClusterView, Lookup, Sight } from "./cluster-view";

/** What one rendering is told, besides the chart and its values. */
export interface Conditions {
  /** Of an installed release, which renders as an upgrade. Null for an install. */
  revision: number | null;
  lookUp: (lookup: Lookup) => Promise<Sight>;
  /** Other contents for some of the chart's files. */
  files?: ReadonlyMap<string, string>;
  /** Gives another text for each file of values. */
  editValues?: (text: string) => string;
}

export interface Templating {
  /** Throws a `FetchError` or a `ManifestError`, either of which may quote what was looked up. */
  render(conditions: Conditions): Promise<Manifest[]>;
  /** Chart.yaml as Helm understands it. */
  metadata(): Promise<Buffer>;
  /** The template whose rendering a failure of Helm's ended. */
  templateIn(error: Error): string | undefined;
}

interface Job extends Pick<Run, "signal" | "redact"> {
  releaseName: string;
  /** By their paths within the chart. */
  files: ReadonlyMap<string, Buffer>;
  /** By the name that a complaint is to use. Later ones win. */
  values: [string, Buffer | string][];
  /** Those that set values. */
  flags: string[];
  view: ClusterView;
  /** The path that the source has for a file of the chart. */
  pathOf: (inChart: string) => string;
}

/**
 * `helm template` always says that it renders revision 1. All templates share one `.Release`, though, and Helm renders
 * the deepest first.
 */
const FIRST_TEMPLATE = `chart/templates/${"driftgate/".repeat(60)}revision.yaml`;

const REFUSALS = { missing: [404, "NotFound"], denied: [403, "Forbidden"] } as const;

/** Lays a chart out in `scratch`, to be rendered any number of times, one after another. */
export async function prepareTemplating(scratch: string, job: Job): Promise<Templating> {
  const { releaseName, files, view, pathOf, signal, redact } = job;
  const program = findProgram("helm");
  const env = { HOME: scratch, KUBECONFIG: join(scratch, "kubeconfig"), HELM_QPS: "1000", HELM_BURST_LIMIT: "1000" };
  const helm = (...args: string[]): Promise<Buffer> =>
    run(program, args, { cwd: scratch, env, seconds: RENDER_SECONDS, signal, redact });
  async function write(path: string, bytes: Buffer | string): Promise<string> {
    await mkdir(dirname(join(scratch, path)), { recursive: true });
    await writeFile(join(scratch, path), bytes);
    return path;
  }

  for (const [inChart, bytes] of files) await write(join("chart", inChart), bytes);
  // A values schema may refer to any URL or file, which Helm would then read.
  const args = ["--dry-run=server", "--include-crds", "--skip-schema-validation", `--namespace=${view.namespace}`];
  // Without this, Helm 3 goes by its built-in list of APIs. Helm 4 refuses it.
  if ((await helm("version", "--short")).toString().startsWith("v3")) args.push("--validate");
  const layers = job.values.map(
    ([name, bytes], index) => [`values/${index + 1}-${name.replace(/[^\w.-]/g, "_").slice(-100)}`, bytes] as const,
  );
  for (const [path, bytes] of layers) args.push(`--values=${await write(path, bytes)}`);
  args.push(...job.flags);
  const defaults = [...files].filter(([inChart]) => basename(inChart) === "values.yaml");
  const valueFiles = [...layers, ...defaults.map(([inChart, bytes]) => [join("chart", inChart), bytes] as const)];

  async function render({
    revision,
    lookUp,
    files: others = new Map<string, string>(),
    editValues,
  }: Conditions): Promise<Manifest[]> {
    // What Helm writes to a folder it does not check against the cluster, so a kind that is not served fails nothing.
    const output = join(scratch, randomUUID());
    await mkdir(output);
    await write(FIRST_TEMPLATE, `{{ $_ := set .Release "Revision" ${revision ?? 1} }}`);
    for (const [inChart, text] of others) await write(join("chart", inChart), text);
    if (editValues) for (const [path, bytes] of valueFiles) await write(path, editValues(String(bytes)));
    try {
      await withProxy(view, lookUp, async (server) => {
        const context = { name: "it", context: { cluster: "it" } };
        const config = {
          clusters: [{ name: "it", cluster: { server } }],
          contexts: [context],
          "current-context": "it",
        };
        await write("kubeconfig", printJson(config));
        const mode = revision === null ? [] : ["--is-upgrade"];
        await helm("template", ...args, ...mode, `--output-dir=${output}`, "--", releaseName, "./chart");
      });
      return await manifestsIn(output, pathOf);
    } finally {
      for (const inChart of others.keys()) await write(join("chart", inChart), files.get(inChart) ?? "");
      if (editValues) for (const [path, bytes] of valueFiles) await write(path, bytes);
      await rm(output, { recursive: true });
    }
  }

  function templateIn({ message }: Error): string | undefined {
    const [, inChart] = /[\w.-]+\/((?:charts\/[\w.-]+\/)*templates\/.+?):\d+/.exec(message) ?? [];
    return inChart === undefined ? undefined : pathOf(inChart);
  }
  return { render, templateIn, metadata: () => helm("show", "chart", "./chart") };
}

/** Helm writes what each template yields to a file of its name, in a folder named for the chart. */
async function manifestsIn(output: string, pathOf: Job["pathOf"]): Promise<Manifest[]> {
  const written = new Inputs(output);
  const all = (): boolean => true;
  await written.addAll(".", all, all);
  const manifests: Manifest[][] = [];
  for (const [path, bytes] of written.files) {
    const file = pathOf(relative(path.split("/")[0] ?? "", path));
    manifests.push(await manifestsOf(decodeText(bytes, file).replace(/^---\n/, ""), file));
  }
  return withoutRepeatedDefinitions(manifests.flat()).map(({ object, origin }) => ({
    object: foldStringData(object),
    origin,
  }));
}

/** Whether the path is in the `crds` folder of a chart, whose files are not templates. */
export function isInCrdsFolder(path: string): boolean {
  return /(^|\/)crds\//.test(path.split(/(?:^|\/)templates\//)[0] ?? "");
}

/** A subchart that is used under two names has its `crds` printed twice, though Helm installs them once. */
function withoutRepeatedDefinitions(manifests: Manifest[]): Manifest[] {
  const seen = new Set<string>();
  return manifests.filter(
    ({ object, origin }) => !isInCrdsFolder(origin.file ?? "") || seen.size < seen.add(printJson(object)).size,
  );
}

/**
 * Serves Helm on loopback for as long as `work` takes, so that it holds no credential and can only read. Its address
 * has a secret path, because other users of the machine can connect too. Throws whatever kept it from answering.
 */
async function withProxy<Result>(
  view: ClusterView,
  lookUp: (lookup: Lookup) => Promise<Sight>,
  work: (address: string) => Promise<Result>,
): Promise<Result> {
  const prefix = `/${randomBytes(24).toString("hex")}`;
  const failures: unknown[] = [];

  async function answer({ method, url = "", headers }: IncomingMessage): Promise<Sight> {
    if (method !== "GET" || !url.startsWith(`${prefix}/`)) return { kind: "denied", reason: "" };
    const [path = ""] = url.slice(prefix.length).split("?");
    const discovery = view.discovery(path, ["/api", "/apis"].includes(path) ? headers.accept : undefined);
    if (discovery) return discovery;
    const lookup = await view.lookupAt(path);
    return lookup ? lookUp(lookup) : { kind: "missing" };
  }

  const server = createServer((request, response) => {
    void answer(request)
      .catch((error: unknown): Sight => (failures.push(error), { kind: "denied", reason: "" }))
      .then((sight) => {
        const [code, reason] = sight.kind === "found" ? [200, ""] : REFUSALS[sight.kind];
        const status = { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message: reason };
        const body = sight.kind === "found" ? sight.body : status;
        response.writeHead(code, { "Content-Type": contentTypeOf(body) }).end(printJson(body));
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const [outcome] = await Promise.allSettled([
    work(`http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`),
  ]);
  server.close().closeAllConnections();
  if (failures.length > 0) throw failures[0];
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** Clients tell aggregated discovery from the older form by this alone. */
function contentTypeOf({ kind, apiVersion }: JsonObject): string {
  if (kind !== "APIGroupDiscoveryList" || typeof apiVersion !== "string") return "application/json";
  const [group, version] = apiVersion.split("/");
  return `application/json;g=${group};v=${version};as=${kind}`;
}
