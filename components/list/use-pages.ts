import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Topic } from "@/components/live/follow-changes";
import type { Page, PageQuery } from "@/lib/model/records";

/** The first page is small, to be quick. A live update fetches every page again in turn, so the others are large. */
const LATER_PAGES = 500;

interface Options<Item> {
  key: unknown[];
  topics: Topic[];
  /** The first page, where the server has rendered it. */
  first?: Page<Item>;
  fetchPage: (page: Partial<PageQuery>, signal: AbortSignal) => Promise<Page<Item>>;
}

export interface Pages<Item> {
  /** Differs between one list and another. */
  key: string;
  /** Undefined until something has loaded. */
  items: Item[] | undefined;
  /** Whether `items` are still those of the previous key. */
  isStandIn: boolean;
  isFetching: boolean;
  hasMore: boolean;
  error: Error | null;
  loadMore: () => void;
  /** Undefined if a page fails to load, which `error` then tells. */
  loadAll: () => Promise<Item[] | undefined>;
  retry: () => void;
}

/** A cursor-paged list that follows the server. */
export function usePages<Item>({ key, topics, first, fetchPage }: Options<Item>): Pages<Item> {
  const query = useInfiniteQuery({
    queryKey: key,
    queryFn: ({ pageParam: cursor, signal }) => fetchPage(cursor ? { cursor, limit: LATER_PAGES } : {}, signal),
    meta: { topics },
    initialPageParam: "",
    getNextPageParam: (last) => last.nextCursor,
    initialData: first && { pages: [first], pageParams: [""] },
    placeholderData: keepPreviousData,
  });
  const pages = query.data?.pages;
  const items = useMemo(() => pages?.flatMap((page) => page.items), [pages]);
  // Cancelling a refetch would lose the update that it brings.
  const fetchNext = (): ReturnType<typeof query.fetchNextPage> => query.fetchNextPage({ cancelRefetch: false });

  return {
    key: JSON.stringify(key),
    items,
    isStandIn: query.isPlaceholderData,
    isFetching: query.isFetching,
    hasMore: query.hasNextPage,
    error: query.error,
    loadMore: () => void fetchNext(),
    retry: () => void query.refetch(),
    async loadAll() {
      let latest: typeof query = query;
      while (latest.hasNextPage) {
        latest = await fetchNext();
        if (latest.isError) return undefined;
      }
      return latest.data?.pages.flatMap((page) => page.items);
    },
  };
}
