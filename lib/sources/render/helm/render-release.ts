import { identityOf, type KubeObject } from "../../../manifest/identity";
import { entriesAt, equal, listAt, objectOf, textAt, type Json } from "../../../manifest/json";
import type { Manifest } from "../../../manifest/parse";
import { noting, provenanceOf, replacedIn, withProvenance, type Drawn } from "../../../manifest/provenance";
import { foldStringData } from "../../../manifest/secret";
import { FetchError } from "../../../model/error";
import { WRITTEN_FOR } from "../../helm-record-form";
import { decodeRecord, RECORD_KINDS, standingOf } from "../../helm-records";
import type { HeldManifest } from "../recipe";
import type { ClusterView } from "./cluster-view";
import { counterparts } from "./draws";
import { doubtSealedValues } from "./sealed-values";
import { isAsRecorded, isName, keepDraws, keepNames, type Past, type Rendered } from "./standing";
import { isChartFault, noneIfChartFault, secretName, study, type Studied, type Study, type Subject } from "./study";

export interface ChartSubject extends Subject {
  releaseName: string;
  /** Stands for the chart's values. */
  values: string;
  /** Whether SOPS encrypted any of them. */
  hasSealedValues: boolean;
  /** The chart's files whose text fits, which for a packed chart is its archive. Inline values are the file "". */
  filesThatMention: (pattern: RegExp) => string[];
  held: () => Promise<HeldManifest[]>;
}

const RELEASE_STATE = /\b(IsInstall|IsUpgrade|Revision)\b/;

/** What Helm's records say of a release. */
type Release =
  | { kind: "absent" }
  | { kind: "unreadable"; reason: string }
  /** `objects` is empty where the record is damaged. */
  | { kind: "installed"; revision: number; next: number; objects: KubeObject[]; isOwnInstall: boolean };

/** A rendering with the values that earlier ones drew. */
type Stable = Study & { revision: number | null; isUnchanged: () => boolean };

/** The objects that Helm would install, or upgrade the release to, each with its provenance. */
export async function renderRelease(
  subject: ChartSubject,
): Promise<{ manifests: Manifest[]; revision: number | null }> {
  const release = await readRelease(subject.view, subject.releaseName);
  const { items, blocked, revision } =
    release.kind === "installed" ? await renderInstalled(subject, release) : await renderStably(subject, null, []);
  if (release.kind === "unreadable") await doubtInstall(subject, release, { items, blocked });

  const manifests = items.map((item) => finished(item, item.unknown ?? blocked.get(item.file)));
  const missed = blocked.size === 0 ? [] : await missedBy(subject, items, blocked);
  const all = [...manifests, ...missed];
  if (!subject.hasSealedValues) return { manifests: all, revision };
  // A template may compare an encrypted value with anything, so no rendering shows every object that it could make.
  if (all.length === 0)
    throw new FetchError("SOPS encrypted some of the chart's values, and without them it makes no object.");
  return { manifests: all.map((each) => ({ ...each, object: noting(each.object, { sealedValues: true }) })), revision };
}

/**
 * Renders as the deployed revision was rendered while that gives its objects, and otherwise as the next. A chart that
 * prints its revision, or asks whether this is the install, would else differ as soon as it had been written.
 */
async function renderInstalled(
  subject: ChartSubject,
  { revision, next, objects, isOwnInstall }: Release & { kind: "installed" },
): Promise<Stable> {
  if (isOwnInstall && subject.filesThatMention(/\bIs(Install|Upgrade)\b/).length > 0) {
    const install = await renderStably(subject, null, objects).catch((error: unknown) => void noneIfChartFault(error));
    if (install?.isUnchanged()) return install;
  }
  const deployed = await renderStably(subject, revision, objects);
  const printsRevision = subject.filesThatMention(/\.Revision\b/).length > 0;
  return printsRevision && !deployed.isUnchanged() ? renderStably(subject, next, objects) : deployed;
}

async function renderStably(subject: ChartSubject, revision: number | null, record: KubeObject[]): Promise<Stable> {
  const { view } = subject;
  const { items, blocked } = await study(subject, revision);
  const switchedOff = subject.hasSealedValues ? await doubtSealedValues(subject, revision, items) : [];
  const held = items.some(({ drawn }) => drawn.length > 0) ? await subject.held() : [];
  const safeOf = new Map<Rendered, KubeObject[]>(items.map((item) => [item, item.safe ? [item.safe] : []]));
  const earlier = (item: Rendered): KubeObject[] => [
    ...held.filter(({ file }) => file === item.file).map(({ manifest }) => manifest),
    ...record,
    ...(safeOf.get(item) ?? []),
  ];
  keepNames(items, earlier);
  for (const item of items.filter(({ safe, drawn }) => safe && drawn.some(({ at }) => isName(at))))
    if (!earlier(item).some(({ metadata }) => metadata.name === item.object.metadata.name)) throw secretName(item);

  const identity = async (object: KubeObject): Promise<string> => identityOf(await view.place(object));
  const recorded = new Map(
    await Promise.all(record.map(async (object) => [await identity(object), foldStringData(object)] as const)),
  );
  const heldBy = new Map(held.map((each) => [identityOf(each.ref), each]));
  const pasts = new Map<Rendered, Past>();
  await Promise.all(
    items.map(async (item) => {
      const id = await identity(item.object);
      const { manifest, previous } = heldBy.get(id) ?? {};
      pasts.set(item, {
        live: item.drawn.length > 0 ? await view.live(item.object) : undefined,
        held: manifest && foldStringData(manifest),
        previous: previous && foldStringData(previous),
        recorded: recorded.get(id),
      });
    }),
  );
  const pastOf = (item: Rendered): Past => pasts.get(item) ?? {};
  keepDraws(items, pastOf, subject.values);
  return { items: [...items, ...switchedOff], blocked, revision, isUnchanged: () => isAsRecorded(items, pastOf) };
}

/** With no sight of Helm's records, whatever an upgrade would render otherwise is unknown. */
async function doubtInstall(
  subject: ChartSubject,
  { reason }: Release & { kind: "unreadable" },
  { items, blocked }: Study,
): Promise<void> {
  const asking = subject.filesThatMention(RELEASE_STATE);
  if (asking.length === 0) return;
  const unknown = `It depends on whether Helm has installed its release. That is recorded in ${reason}.`;
  try {
    const upgrade = (await renderStably(subject, 2, [])).items;
    const paired = counterparts(items, upgrade);
    const fixedPart = ({ object }: Manifest, { drawn }: Studied): Json =>
      drawn.reduce<Json>((rest, { at }) => replacedIn(rest, at, null), object);
    for (const [index, item] of items.entries()) {
      const other = paired[index];
      if (!other || !equal(fixedPart(item, item), fixedPart(other, item))) item.unknown ??= unknown;
    }
    items.push(...upgrade.filter((item) => !paired.includes(item)).map((item) => ({ ...item, unknown })));
  } catch (error) {
    if (!isChartFault(error)) throw error;
    for (const file of [...asking, subject.templating.templateIn(error) ?? ""])
      if (!blocked.has(file)) blocked.set(file, unknown);
  }
}

/** An object that a denied lookup has made vanish must not be pruned. */
async function missedBy(
  { view, held }: ChartSubject,
  items: Studied[],
  blocked: Study["blocked"],
): Promise<Manifest[]> {
  const rendered = new Set(await Promise.all(items.map(async ({ object }) => identityOf(await view.place(object)))));
  return (await held())
    .filter(({ ref, file }) => blocked.has(file) && !rendered.has(identityOf(ref)))
    .map(({ manifest, file }) => ({
      object: withProvenance(manifest, { ...provenanceOf(manifest), unknown: blocked.get(file) }),
      origin: { file, document: 1, line: 1 },
    }));
}

function finished(item: Studied, unknown: string | undefined): Manifest {
  const { object, origin, drawn, copied, secret, borrows, borrowsName } = item;
  const brief = ({ parts, ...rest }: Drawn): Drawn =>
    !parts || (parts.length === 3 && parts[0] === "" && parts[2] === "") ? rest : { ...rest, parts };
  const all = [...drawn.filter(({ at }) => !isName(at)).map(brief), ...copied];
  return { origin, object: withProvenance(object, { drawn: all, secret, borrows, borrowsName, unknown }) };
}

async function readRelease(view: ClusterView, name: string): Promise<Release> {
  const query = `?${new URLSearchParams({ labelSelector: `owner=helm,name=${name}` }).toString()}`;
  let release: Release = { kind: "absent" };
  for (const kind of RECORD_KINDS) {
    const sight = await view.records(kind, query);
    if (sight.kind === "denied" && kind === "Secret") release = { kind: "unreadable", reason: sight.reason };
    const standing = standingOf(listAt(sight.kind === "found" ? sight.body : null, "items"));
    if (!standing) continue;
    const { latest, current } = standing;
    const objects = (await decodeRecord(kind, current.record))?.objects.map(withoutFluxLabels) ?? [];
    const isOwn = textAt(current.record, "metadata", "annotations", WRITTEN_FOR) !== undefined;
    const isOwnInstall = isOwn && latest.revision === 1;
    return { kind: "installed", revision: current.revision, next: latest.revision + 1, objects, isOwnInstall };
  }
  return release;
}

/** Flux adds them to what the chart made, before Helm records it. */
function withoutFluxLabels(object: KubeObject): KubeObject {
  const all = entriesAt(object.metadata, "labels");
  const own = all.filter(([key]) => !key.startsWith("helm.toolkit.fluxcd.io/"));
  if (own.length === all.length) return object;
  const labels: Json | undefined = own.length > 0 ? objectOf(own) : undefined;
  return { ...object, metadata: objectOf(Object.entries({ ...object.metadata, labels })) } as KubeObject;
}
