import { join, relative } from "node:path";
import yaml from "js-yaml";
import { listAt, textAt, type Json } from "../../../manifest/json";
import { decodeText } from "../../../manifest/parse";
import { FetchError } from "../../../model/error";
import { matcherOf } from "../../remotes/versions";
import { documentsOf, type Inputs } from "../inputs";
import { gathering, type Remotes } from "../remotes";

const MAX_DEPTH = 10;
const LOCAL = "file://";

/** A chart as `helm dependency build` would leave it. */
interface Chart {
  /** By their paths within the chart, to their paths among the inputs. */
  files: Map<string, string>;
}

interface Dependency {
  name: string;
  repository: string;
  version: string;
}

/** Adds a chart's files, and those of its dependencies that are not in charts/ already. */
export async function addChart(inputs: Inputs, folder: string, remotes: Remotes, depth: number = 0): Promise<Chart> {
  if (depth > MAX_DEPTH)
    throw new FetchError(`The dependencies of ${join(folder, "Chart.yaml")} go round in a circle.`);
  await inputs.add(join(folder, "Chart.yaml"));
  await inputs.addAll(
    folder,
    (name) => name !== ".git",
    () => true,
  );
  const own = [...inputs.files.keys()].map((path) => [relative(folder, path), path] as const);
  const files = new Map(own.filter(([inChart]) => !inChart.startsWith("../")));
  const read = (inChart: string): Json | undefined => readAsText(inputs, files.get(inChart));

  // Charts of the first format list them in a file of their own.
  const stem = files.has("requirements.yaml") ? "requirements" : "Chart";
  const [file, lockFile] = [join(folder, `${stem}.yaml`), join(folder, `${stem}.lock`)];
  const lock = files.has(`${stem}.lock`) ? dependenciesIn(read(`${stem}.lock`)) : undefined;
  const vendored = [...files.keys()].map((inChart) =>
    /^charts\/[^/]+\/Chart\.yaml$/.test(inChart)
      ? textAt(read(inChart), "name")
      : /^charts\/([^/]+?)(-v?\d+(\.\d+)+([-+][^/]*)?)?\.tgz$/.exec(inChart)?.[1],
  );

  await gathering(dependenciesIn(read(`${stem}.yaml`)).entries(), async ([index, dependency]) => {
    const { name, repository } = dependency;
    if (!/^\w[\w.-]*$/.test(name)) throw new FetchError(`${file} has a dependency without a proper name.`);
    if (vendored.includes(name) || repository === "") return;
    if (repository.startsWith(LOCAL)) {
      const local = await addChart(inputs, join(folder, repository.slice(LOCAL.length)), remotes, depth + 1);
      for (const [inChart, path] of local.files) files.set(join("charts", name, inChart), path);
      return;
    }

    // A lock lists them in the same order, which tells two uses of one chart apart.
    const wanted = lock ? [lock[index], ...lock].find((each) => each && locks(each, dependency)) : dependency;
    if (!wanted)
      throw new FetchError(
        `${lockFile} does not fit ${file} for ${name}. Run \`helm dependency update\`, and commit it.`,
      );
    if (isAlias(wanted.repository))
      throw new FetchError(
        `${file} gets ${name} from ${repository}, a name that only \`helm repo add\` knows. Give its address.`,
      );
    const { version, archive } = await remotes.chart({ url: wanted.repository, name, version: wanted.version });
    const inChart = `charts/${name}-${version.replace(/[^\w.+-]/g, "_")}.tgz`;
    inputs.put(join(folder, inChart), archive);
    files.set(inChart, join(folder, inChart));
  });
  return { files };
}

const isAlias = (repository: string): boolean => /^(@|alias:)/.test(repository);

function locks(locked: Dependency, { name, repository, version }: Dependency): boolean {
  const isSameRepository =
    isAlias(repository) || locked.repository.replace(/\/+$/, "") === repository.replace(/\/+$/, "");
  return locked.name === name && isSameRepository && (locked.version === version || matcherOf(version)(locked.version));
}

function dependenciesIn(document: Json | undefined): Dependency[] {
  return listAt(document, "dependencies").map((dependency) => {
    const [name = "", repository = "", version = ""] = ["name", "repository", "version"].map((key) =>
      textAt(dependency, key),
    );
    return { name, repository, version };
  });
}

/** With every value as text, since `version: 1.10` is no number. */
function readAsText({ files }: Inputs, path: string | undefined): Json | undefined {
  const bytes = path === undefined ? undefined : files.get(path);
  // The usual reader goes first, for its limits and its messages.
  const [usual] = bytes ? documentsOf(bytes, path ?? "") : [];
  const isText = (each: Json): boolean => textAt(each, "version") !== undefined;
  if (!bytes || listAt(usual, "dependencies").every(isText)) return usual;
  return yaml
    .loadAll(decodeText(bytes, path), null, { schema: yaml.FAILSAFE_SCHEMA, json: true })
    .find(Boolean) as Json;
}
