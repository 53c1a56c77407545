import { groupKindOf, type KubeObject } from "../manifest/identity";
import type { Catalog } from "./catalog";
import { Feed } from "./feed";
import { listPages, metadataOnly, type Listed } from "./read";
import type { Failure } from "./reply";
import { keyOfKind, type Resource, type Scope } from "./resource";
import type { Transport } from "./transport";

/** Some objects of one kind. They come with their metadata alone, unless `whole` is set. */
export interface Selection {
  resource: Resource;
  scope: Scope;
  whole?: boolean;
}

export interface StoredKinds {
  kind: "served";
  /** Each kind once, in its preferred version. */
  resources: Resource[];
  /** The apiVersions whose aggregated API server does not answer. */
  broken: string[];
}

export interface SurveyListener {
  /** Must list the selection afresh. It is asked first, and again whenever events may have been missed. */
  list(signal: AbortSignal): Promise<Listed>;
  onEvent(object: KubeObject, isDeleted: boolean): void;
}

/** Looks at objects that nobody has named. What is read here is not kept. */
export interface Survey {
  kinds(): Promise<StoredKinds | Failure>;
  list(selection: Selection, onObject: (object: KubeObject) => void, signal?: AbortSignal): Promise<Listed>;
  /**
   * `list`, for a caller that would go on to read the objects for which `onObject` gives true. A page comes whole if
   * that was most of the page before it, so that a kind in use is not listed twice.
   */
  gather(selection: Selection, onObject: (object: KubeObject, isWhole: boolean) => boolean): Promise<Listed>;
  /** Goes on until it is stopped. Where watching is forbidden, it lists now and then. */
  watch(selection: Selection, listener: SurveyListener): { stop(): void };
}

const LONGEST_PAUSE_MS = 30_000;
/** The size of the first page, by which `gather` judges the second. */
const SAMPLE = 50;

export function surveyOf(transport: Transport, catalog: Catalog, watchSeconds: number): Survey {
  return {
    async kinds() {
      const discovery = await catalog.current();
      if (discovery.kind === "failure") return discovery;
      const stored = [...discovery.resources.values()].filter((each) => discovery.deletable.has(groupKindOf(each)));
      const preferred = new Map(stored.toReversed().map((each) => [groupKindOf(each), keyOfKind(each)]));
      const resources = stored.filter((each) => preferred.get(groupKindOf(each)) === keyOfKind(each));
      return { kind: "served", resources, broken: discovery.broken };
    },
    list({ resource, scope, whole }, onObject, signal) {
      const accept = whole ? undefined : metadataOnly("PartialObjectMetadataList");
      return listPages(transport, { resource, scope, accept, signal }, ({ items }) => {
        for (const item of items) onObject(typed(item, resource));
        return "more";
      });
    },
    gather({ resource, scope, whole = false }, onObject) {
      const accept = whole ? undefined : metadataOnly("PartialObjectMetadataList");
      const { apiVersion, kind } = resource;
      let isWhole = whole;
      return listPages(transport, { resource, scope, accept, firstPageSize: SAMPLE }, ({ items }) => {
        const wanted = items.filter((item) =>
          onObject(typed(Object.assign({ apiVersion, kind }, item), resource), isWhole),
        );
        isWhole = whole || 2 * wanted.length > items.length;
        return isWhole ? "whole" : "more";
      });
    },
    watch: ({ resource, scope, whole }, listener) =>
      new Feed(transport, {
        resource,
        scope,
        ...(!whole && { accept: metadataOnly("PartialObjectMetadata") }),
        watchSeconds,
        longestPauseMs: LONGEST_PAUSE_MS,
        list: (signal) => listener.list(signal),
        onEvent: ({ type, object }) => listener.onEvent(typed(object, resource), type === "DELETED"),
        onState: () => undefined,
      }),
  };
}

/** Metadata comes as a kind of its own, and the items of a list with none. */
function typed(object: KubeObject, { apiVersion, kind }: Resource): KubeObject {
  return Object.assign(object, { apiVersion, kind });
}
