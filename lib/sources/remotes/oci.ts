import { z } from "zod";
import { MAX_BYTES, MIB } from "../../manifest/limits/limits";
import { RemoteError, type WantedArtifact, type WantedChart } from "../render/remotes";
import { unpackChart } from "./archive";
import type { PackedChart } from "./chart-repository";
import type { Asker, Downloads } from "./downloads";
import { checkDigest, digestOf } from "./http";
import { shown, type Permit } from "./permit";
import { ociAddress, readJson, Registry } from "./registry";
import { bestMatch, filtered, isExact } from "./versions";

export const CHART_LAYERS = ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const DIGEST = /^sha256:[0-9a-f]{64}$/;
const MANIFEST = {
  maxBytes: 4 * MIB,
  headers: {
    accept: "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json",
  },
};

const manifestSchema = z.object({
  layers: z.array(z.object({ mediaType: z.string(), digest: z.string().regex(DIGEST) })),
  annotations: z.record(z.string(), z.string()).nullish(),
});

export interface Layer {
  /** Of the manifest. */
  digest: string;
  tag: string | undefined;
  /** As the manifest states it. */
  version: string | undefined;
  mediaType: string;
  bytes: Buffer;
}

export async function chartFromRegistry(
  downloads: Downloads,
  asker: Asker,
  { url, name, version: wanted = "" }: WantedChart,
): Promise<PackedChart> {
  const address = ociAddress(`${url}/${name}`);
  asker.permit.check(address, shown(url));
  const [, range = "", digest] = /^(.*?)(?:@?(sha256:.*))?$/s.exec(wanted) ?? [];
  const which = isExact(range) ? { tag: range.replaceAll("+", "_") } : { semver: range || "*" };
  const layer = await layerOf(downloads, asker, { url: address, digest, ...which }, CHART_LAYERS);
  const version = layer.tag?.replaceAll("_", "+") ?? layer.version ?? layer.digest;
  return { version, digest: layer.digest, archive: layer.bytes };
}

/** The first layer of one of `mediaTypes`, or the very first if there are none. Every digest on the way is checked. */
export async function layerOf(
  downloads: Downloads,
  asker: Asker,
  wanted: WantedArtifact,
  mediaTypes: readonly string[],
): Promise<Layer> {
  const address = ociAddress(wanted.url);
  asker.permit.check(address);
  let opened: Registry | undefined;
  const registry = (permit: Permit): Registry => (opened ??= new Registry(address, permit, downloads.signal));

  async function tagOf({ tag = "latest", semver, semverFilter }: WantedArtifact): Promise<string> {
    if (!semver) return tag;
    const listed = await downloads.changing(asker, address, "tags", async (permit) => ({
      body: Buffer.from((await registry(permit).tags()).join("\n")),
    }));
    const tags = filtered(listed.toString().split("\n"), semverFilter);
    // A tag cannot hold the plus of a version.
    const versions = tags.map((each) => each.replaceAll("_", "+"));
    return bestMatch(versions, semver, address).replaceAll("+", "_");
  }

  async function digestAt(tag: string): Promise<string> {
    if (!/^\w[\w.-]{0,127}$/.test(tag)) throw new RemoteError("invalid", `${JSON.stringify(tag)} is not a tag.`);
    const digest = await downloads.changing(asker, address, `tag ${tag}`, async (permit) => {
      // Registries count a GET against their limit on pulls, and not a HEAD.
      const { headers } = await registry(permit).get(`manifests/${tag}`, { ...MANIFEST, method: "HEAD" });
      const stated = headers.get("docker-content-digest");
      return { body: Buffer.from(stated ?? digestOf((await registry(permit).get(`manifests/${tag}`, MANIFEST)).body)) };
    });
    return digest.toString();
  }

  const tag = wanted.digest ? undefined : await tagOf(wanted);
  const digest = tag === undefined ? (wanted.digest ?? "") : await digestAt(tag);
  if (!DIGEST.test(digest)) throw new RemoteError("invalid", `The digest for ${address} is not sha256: and 64 digits.`);
  const what = tag === undefined ? `${address}@${digest}` : `${address}:${tag}`;
  const manifest = await downloads.fixed(asker, address, digest, async (permit) =>
    checkDigest((await registry(permit).get(`manifests/${digest}`, MANIFEST)).body, digest, `The manifest of ${what}`),
  );
  const { layers, annotations } = readJson(manifestSchema, manifest, `The manifest of ${what}`);
  const layer = layers.find(({ mediaType }) => mediaTypes.length === 0 || mediaTypes.includes(mediaType));
  if (!layer) throw new RemoteError("invalid", `${what} has no layer of type ${mediaTypes[0] ?? "tar+gzip"}.`);
  const bytes = await downloads.fixed(asker, address, layer.digest, async (permit) => {
    const { body } = await registry(permit).get(`blobs/${layer.digest}`, { maxBytes: MAX_BYTES });
    checkDigest(body, layer.digest, what);
    if (mediaTypes === CHART_LAYERS) await unpackChart(body, what);
    return body;
  });
  return { digest, tag, version: annotations?.["org.opencontainers.image.version"], mediaType: layer.mediaType, bytes };
}
