import PQueue from "p-queue";
import { groupKindOf, refOf, type KubeObject } from "../manifest/identity";
import { textAt } from "../manifest/json";
import type { Contents } from "../plan/impacts/deletion";
import { discover } from "./discovery";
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
  const isHeld = (resource: Resource): boolean =>
    namespace === null ? groupKindOf(resource) === defined : resource.namespaced;
  // Reversed, so that each kind is left with its preferred version.
  const resources = [...discovery.resources.values()].filter(isHeld).reverse();
  const byKind = new Map(resources.map((resource) => [groupKindOf(resource), resource]));

  const counts: Contents["counts"] = [];
  const unlisted = namespace === null ? (byKind.size === 0 ? [defined] : []) : [...discovery.broken];
  await new PQueue({ concurrency: CONCURRENT_LISTS }).addAll(
    [...byKind].map(([kind, resource]) => async () => {
      if (FLEETING.test(kind) || !discovery.deletable.has(kind)) return;
      let count = 0;
      const scope = { namespace, name: null };
      const accept = metadataOnly("PartialObjectMetadataList");
      const listed = await listPages(transport, { resource, scope, accept }, ({ items }) => {
        count += items.length;
        return "more";
      });
      if (listed.kind === "failure") unlisted.push(kind);
      else if (count > 0) counts.push({ kind, count });
    }),
  );
  return { counts: counts.sort((a, b) => (a.kind < b.kind ? -1 : 1)), unlisted: unlisted.sort() };
}
