import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { groupKindOf, groupOf, refOf, type KubeObject } from "../manifest/identity";
import { get, listAt, textAt } from "../manifest/json";
import type { Contents } from "../plan";
import { ANYTHING, type TakenAlong } from "../plan/types";
import { discover, type Discovery } from "./discovery";
import { listPages, metadataOnly } from "./read";
import type { Resource } from "./resource";
import type { Transport } from "./transport";

const CONCURRENT_LISTS = 8;
/** They come and go by themselves, and nobody would miss them. */
const FLEETING = /^(Event(\.events\.k8s\.io)?|PodMetrics\.metrics\.k8s\.io)$/;

/** An object, as far as deletion goes. */
interface Member extends Pick<TakenAlong, "kind" | "namespace"> {
  /** What others name to say that they go with it: its uid, and the namespace or kind that it defines. */
  holds: string[];
  isBoundClaim: boolean;
}

/** All that is in one namespace, or in the cluster. */
interface Census {
  /** By each entry of another's `holds`. */
  heldBy: Map<string, Member[]>;
  unlisted: TakenAlong[];
}

interface Taking {
  hasBegun: boolean;
  census: Promise<Census>;
}

/** The plans of one review share a census for this long. */
const SHARED_MS = 5000;
/** The writes of a batch ask within this time of each other. */
const GATHER_MS = 20;
const CRD = "CustomResourceDefinition.apiextensions.k8s.io";
/** Often out of service, and nothing in them is stored. */
const METRICS = /(^|\.)metrics\.k8s\.io$/;

/** Counts the objects in a Namespace, or those of a CustomResourceDefinition's kind. */
export async function countContents(transport: Transport, holder: KubeObject): Promise<Contents> {
  const discovery = await discover(transport);
  if (discovery.kind === "failure") return { counts: [], unlisted: ["any kind"] };
  const namespace = holder.kind === "Namespace" ? refOf(holder).name : null;
  const defined = `${textAt(holder, "spec", "names", "kind") ?? ""}.${textAt(holder, "spec", "group") ?? ""}`;
  const resources = [...discovery.resources.values()].filter((resource) =>
    namespace === null ? groupKindOf(resource) === defined : resource.namespaced,
  );
  const found = new Map<string, number>();
  const refused = await listEach(transport, discovery, { resources, namespace }, (kind) =>
    found.set(kind, (found.get(kind) ?? 0) + 1),
  );
  const failed = refused.map(groupKindOf);
  const unserved = namespace === null ? (resources.length === 0 ? [defined] : []) : discovery.broken;
  const counts = [...found].filter(([kind]) => !failed.includes(kind)).map(([kind, count]) => ({ kind, count }));
  return { counts: counts.sort((a, b) => (a.kind < b.kind ? -1 : 1)), unlisted: [...unserved, ...failed].sort() };
}

/** Hands over the metadata of each object that a delete could remove. Gives the resources that could not be listed. */
async function listEach(
  transport: Transport,
  { deletable }: Discovery,
  { resources, namespace }: { resources: Resource[]; namespace: string | null },
  onItem: (kind: string, item: KubeObject) => unknown,
): Promise<Resource[]> {
  // Reversed, so that each kind is left with its preferred version.
  const byKind = new Map(resources.toReversed().map((resource) => [groupKindOf(resource), resource]));
  const refused: Resource[] = [];
  await new PQueue({ concurrency: CONCURRENT_LISTS }).addAll(
    [...byKind].map(([kind, resource]) => async () => {
      if (FLEETING.test(kind) || !deletable.has(kind)) return;
      const scope = { namespace, name: null };
      const accept = metadataOnly("PartialObjectMetadataList");
      const listed = await listPages(transport, { resource, scope, accept }, ({ items }) => {
        for (const item of items) onItem(kind, item);
        return "more";
      });
      if (listed.kind === "failure") refused.push(resource);
    }),
  );
  return refused;
}

/** Finds what the cluster deletes along with an object. Owners keep no list of that, so everything near is listed. */
export class Dependents {
  readonly #takings = new Map<string | null, Taking>();

  constructor(private readonly transport: Transport) {}

  /** With `afresh`, it goes by lists that begin after this call. */
  async of(object: KubeObject, afresh: boolean): Promise<TakenAlong[]> {
    const namespace = textAt(object.metadata, "namespace") ?? null;
    const { heldBy, unlisted } = await this.#census(namespace, afresh);
    const root = memberOf(groupKindOf(object), object);
    const going = new Set([root]);
    for (const member of going) for (const key of member.holds) heldBy.get(key)?.forEach((held) => going.add(held));

    const found: TakenAlong[] = [...going].flatMap((member) => [
      ...(member === root ? [] : [{ kind: member.kind, namespace: member.namespace }]),
      ...(member.isBoundClaim ? [{ kind: "PersistentVolume", namespace: null }] : []),
    ]);
    const distinct = new Map([...found, ...unlisted].map((taken) => [JSON.stringify(taken), taken]));
    return [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, taken]) => taken);
  }

  #census(namespace: string | null, afresh: boolean): Promise<Census> {
    const last = this.#takings.get(namespace);
    if (last && (!afresh || !last.hasBegun)) return last.census;
    const take = async (): Promise<Census> => {
      await Promise.allSettled([last?.census, sleep(GATHER_MS)]);
      taking.hasBegun = true;
      return takeCensus(this.transport, namespace).finally(() => setTimeout(forget, SHARED_MS).unref());
    };
    const forget = (): unknown => this.#takings.get(namespace) === taking && this.#takings.delete(namespace);
    const taking: Taking = { hasBegun: false, census: take() };
    this.#takings.set(namespace, taking);
    return taking.census;
  }
}

async function takeCensus(transport: Transport, namespace: string | null): Promise<Census> {
  const heldBy = new Map<string, Member[]>();
  const within = namespace ?? "*";
  const discovery = await discover(transport);
  if (discovery.kind === "failure") return { heldBy, unlisted: [{ ...ANYTHING, namespace: within }] };

  const resources = [...discovery.resources.values()].filter(({ namespaced }) => namespaced || namespace === null);
  // A CRD is named for the resource that it defines.
  const definitions = new Map(resources.map((it) => [groupKindOf(it), `${it.plural}.${groupOf(it.apiVersion)}`]));
  const owners: { member: Member; ownerKind: string }[] = [];
  const refused = await listEach(transport, discovery, { resources, namespace }, (kind, item) => {
    const member = memberOf(kind, item);
    const holders = [
      `resource ${definitions.get(kind) ?? ""}`,
      `namespace ${textAt(item.metadata, "namespace") ?? ""}`,
    ];
    for (const owner of listAt(item.metadata, "ownerReferences")) {
      holders.push(textAt(owner, "uid") ?? "");
      const [apiVersion = "", ownerKind = ""] = [textAt(owner, "apiVersion"), textAt(owner, "kind")];
      owners.push({ member, ownerKind: groupKindOf({ apiVersion, kind: ownerKind }) });
    }
    for (const key of holders) if (!heldBy.get(key)?.push(member)) heldBy.set(key, [member]);
  });

  const unseen = new Set(refused.map(groupKindOf));
  const silent = discovery.broken.map(groupOf).filter((group) => !METRICS.test(group));
  const unlisted = [
    ...refused.map((resource) => ({ kind: groupKindOf(resource), namespace: within })),
    ...silent.map((group) => ({ kind: `*.${group}`, namespace: within })),
    // Nothing says whose their owner is.
    ...owners.filter(({ ownerKind }) => unseen.has(ownerKind)).map(({ member }) => member),
  ];
  return { heldBy, unlisted: unlisted.map(({ kind, namespace }) => ({ kind, namespace, unlisted: true })) };
}

function memberOf(kind: string, object: KubeObject): Member {
  const [name = "", uid] = [textAt(object.metadata, "name"), textAt(object.metadata, "uid")];
  const holds = uid === undefined ? [] : [uid];
  if (kind === "Namespace") holds.push(`namespace ${name}`);
  if (kind === CRD) holds.push(`resource ${name}`);
  return {
    kind,
    namespace: kind === "Namespace" ? name : (textAt(object.metadata, "namespace") ?? null),
    holds,
    isBoundClaim:
      kind === "PersistentVolumeClaim" &&
      get(object.metadata, "annotations", "pv.kubernetes.io/bind-completed") !== undefined,
  };
}
