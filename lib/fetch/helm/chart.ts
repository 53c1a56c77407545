import { join, relative } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { refuseStandIn } from "../../manifest/absent-content";
import { listAt, textAt } from "../../manifest/json";
import { MAX_BYTES } from "../../manifest/limits";
import { FetchError } from "../error";
import type { Inputs } from "../inputs";
import { documentsOf } from "../parse";

const MAX_DEPTH = 10;
const LOCAL = "file://";

/** A chart as `helm dependency build` would leave it. */
export interface Chart {
  /** By their paths within the chart, to their paths among the inputs. */
  files: Map<string, string>;
}

/** Adds a chart's files, and those of its `file://` dependencies that are not in charts/ already. */
export async function addChart(inputs: Inputs, folder: string, depth: number = 0): Promise<Chart> {
  const file = join(folder, "Chart.yaml");
  if (depth > MAX_DEPTH) throw new FetchError(`The dependencies of ${file} go round in a circle.`);
  const [metadata] = documentsOf(await inputs.add(file), file);
  await inputs.addAll(
    folder,
    (name) => name !== ".git",
    () => true,
  );
  const own = [...inputs.files.keys()].map((path) => [relative(folder, path), path] as const);
  const files = new Map(own.filter(([inChart]) => !inChart.startsWith("../")));

  for (const dependency of listAt(metadata, "dependencies")) {
    const [name = "", repository = ""] = ["name", "repository"].map((key) => textAt(dependency, key));
    if (!/^\w[\w.-]*$/.test(name)) throw new FetchError(`${file} has a dependency without a proper name.`);
    const isArchive = (path: string): boolean =>
      path.startsWith(`charts/${name}-`) && /^v?\d.*\.tgz$/.test(path.slice(`charts/${name}-`.length));
    if (files.has(`charts/${name}/Chart.yaml`) || [...files.keys()].some(isArchive) || repository === "") continue;
    if (!repository.startsWith(LOCAL)) {
      const advice = "Run `helm dependency build`, and commit the charts folder.";
      throw new FetchError(
        `${file} depends on ${name}, which is not in charts/, and rendering has no network. ${advice}`,
      );
    }
    const local = await addChart(inputs, join(folder, repository.slice(LOCAL.length)), depth + 1);
    for (const [inChart, path] of local.files) files.set(join("charts", name, inChart), path);
  }
  return { files };
}

/** Each of the inputs as text, with packed charts unpacked, to search. */
export async function textsOf({ files }: Inputs): Promise<(readonly [path: string, text: string])[]> {
  const texts: [string, string][] = [];
  let room = MAX_BYTES;
  for (const [path, bytes] of files) {
    const isPacked = /(^|\/)charts\/[^/]+\.tgz$/.test(path);
    if (isPacked) refuseStandIn(bytes, path);
    const unpacked = isPacked
      ? await promisify(gunzip)(bytes, { maxOutputLength: Math.max(room, 1) }).catch(() => {
          throw new FetchError(`${path} is damaged, or unpacks to more than the limit of 128 MiB.`);
        })
      : bytes;
    room -= unpacked.length;
    texts.push([path, unpacked.toString("latin1")]);
  }
  return texts;
}
