import yaml from "js-yaml";
import { z } from "zod";
import { get, type Json } from "../../manifest/json";
import { MAX_BYTES } from "../../manifest/limits/limits";
import { RemoteError, type WantedChart } from "../render/remotes";
import { unpackChart } from "./archive";
import type { Asker, Downloads } from "./downloads";
import { call, checkDigest, digestOf, httpUrl, sound } from "./http";
import { shown } from "./permit";
import { bestMatch } from "./versions";

export interface PackedChart {
  version: string;
  digest: string;
  archive: Buffer;
}

const entrySchema = z.object({
  version: z.string(),
  urls: z.tuple([z.string()], z.string()),
  digest: z.string().nullish(),
  created: z.string().nullish(),
});
type Entry = z.infer<typeof entrySchema>;

/** An index that has not changed is the same buffer, and is not parsed again. */
const parsed = new WeakMap<Buffer, Map<string, Entry[]>>();

/** From a repository that has an index.yaml. */
export async function chartFromRepository(
  downloads: Downloads,
  asker: Asker,
  { url, name, version: range = "" }: WantedChart,
): Promise<PackedChart> {
  const base = httpUrl(url);
  base.pathname = base.pathname.replace(/\/*$/, "/");
  asker.permit.check(base.href, shown(url));
  const index = await downloads.file(asker, new URL(`index.yaml${base.search}`, base));
  const charts = parsed.get(index) ?? new Map<string, Entry[]>();
  const entries = charts.get(name) ?? entriesIn(index, name, shown(url));
  parsed.set(index, charts.set(name, entries));

  const versions = entries.map(({ version }) => version);
  const best = entries.length > 0 && bestMatch(versions, range, `The chart ${name} in ${shown(url)}`);
  const entry = entries.find(({ version }) => version === best);
  if (!entry) throw new RemoteError("not-found", `${shown(url)} has no chart named ${name}.`);

  const { version, urls, digest, created } = entry;
  const at = httpUrl(urls[0], base);
  const what = `The chart ${name} ${version} from ${shown(url)}`;
  asker.permit.check(at.href, folderForAllVersions(at, version));
  // Some servers give no digest. The date then tells a version that was published again.
  const archive = await downloads.fixed(asker, at.href, digest || `${version} ${created}`, async (permit) => {
    const { body } = sound(await call(at, { permit, signal: downloads.signal, maxBytes: MAX_BYTES }));
    if (digest) checkDigest(body, `sha256:${digest.replace(/^sha256:/, "").toLowerCase()}`, what);
    await unpackChart(body, what);
    return body;
  });
  return { version, digest: digestOf(archive), archive };
}

/** Advice that still holds after the next release. */
function folderForAllVersions({ origin, pathname }: URL, version: string): string {
  const folders = pathname.split("/").slice(0, -1);
  const versioned = folders.findIndex((folder) => folder.includes(version));
  return `${origin}${(versioned < 0 ? folders : folders.slice(0, versioned)).join("/")}/`;
}

function entriesIn(index: Buffer, name: string, url: string): Entry[] {
  let document: Json | undefined;
  try {
    // All as text, since version 1.10 is not 1.1.
    document = yaml.load(partFor(index.toString(), name), { schema: yaml.FAILSAFE_SCHEMA, json: true }) as Json;
  } catch {
    // The parser's message would quote whatever the server sent.
  }
  if (get(document, "entries") === undefined)
    throw new RemoteError("invalid", `${url} is not a chart repository: its index.yaml is not an index.`);
  const listed = get(document, "entries", name);
  return (Array.isArray(listed) ? listed : []).flatMap((entry) => entrySchema.safeParse(entry).data ?? []);
}

/** Parsing the whole of a large index would stall the server for seconds. As Helm lays one out, a chart's part is easily cut. */
function partFor(index: string, name: string): string {
  const start = index.indexOf(`\n  ${name}:\n  - `);
  if (start < 0) return index;
  const end = /\n(?: {2})?[^\s#-]/g;
  end.lastIndex = start + 1;
  const part = index.slice(start, end.exec(index)?.index);
  return /[:-] \*\w+$/m.test(part) ? index : `entries:${part}`;
}
