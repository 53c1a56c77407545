import type { InfiniteData, UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import type { Page } from "@/lib/api/contract";
import styles from "./list.module.css";

type PagedQuery<Item> = UseInfiniteQueryResult<InfiniteData<Page<Item>>>;

/** The options that every cursor-paged query shares. `first` is the page that the server rendered, if it is this query's. */
export function paging<Item>(first: Page<Item> | undefined): {
  initialPageParam: string | undefined;
  getNextPageParam: (last: Page<Item>) => string | undefined;
  initialData: InfiniteData<Page<Item>, string | undefined> | undefined;
} {
  return {
    initialPageParam: undefined,
    getNextPageParam: (last) => last.nextCursor ?? undefined,
    initialData: first && { pages: [first], pageParams: [undefined] },
  };
}

export function itemsOf<Item>(query: PagedQuery<Item>): Item[] {
  return query.data?.pages.flatMap((page) => page.items) ?? [];
}

interface Props<Item> {
  label: string;
  query: PagedQuery<Item>;
  toolbar?: ReactNode;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

export function PagedList<Item>({ label, query, toolbar, empty, children }: Props<Item>): ReactNode {
  const items = itemsOf(query);
  return (
    <>
      {query.error && (!query.data || query.isFetchNextPageError) && (
        <Notice tone="red" role="alert" title="The list could not be loaded.">
          {query.error.message}
        </Notice>
      )}
      <div className={styles.box}>
        {toolbar}
        {query.isPending && <Skeleton label="Loading the list" />}
        {query.data && items.length === 0 && empty}
        {items.length > 0 && <ul aria-label={label}>{items.map(children)}</ul>}
      </div>
      {query.hasNextPage && (
        <div className={styles.more}>
          <Button disabled={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
            Load more
          </Button>
        </div>
      )}
    </>
  );
}
