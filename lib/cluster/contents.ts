import PQueue from "p-queue";
import { groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { textAt } from "../manifest/json";
import type { Contents } from "../plan/impacts/deletion";
import { discover, type Discovery } from "./discovery";
import { listPages, metadataOnly } from "./list";
import type { Resource } from "./resource";
import type { Transport } from "./transport";

const CONCURRENT_LISTS = 8;
/** They come and go by themselves, and nobody would miss them. */
const FLEETING = /^(Event(\.events\.k8s\.io)?|PodMetrics\.metrics\.k8s\.io)$/;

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
export async function listEach(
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
