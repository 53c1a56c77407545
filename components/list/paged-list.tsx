import type { ReactNode } from "react";
import { useConnection } from "@/components/live/live-provider";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Skeleton } from "@/components/ui/skeleton";
import styles from "./list.module.css";
import { VirtualList, type ListProps } from "./virtual-list";

export const byId = ({ id }: { id: string }): string => id;

interface Props<Item> extends ListProps<Item> {
  toolbar?: ReactNode;
  empty: ReactNode;
}

export function PagedList<Item>({ toolbar, empty, ...list }: Props<Item>): ReactNode {
  const { key, items, isStandIn, hasMore, error, retry } = list.pages;
  const isLoading = !error && (items === undefined || (isStandIn && items.length === 0));
  // The shell already says why rows that are there no longer update.
  const isExplained = useConnection() !== "live" && items !== undefined;
  return (
    <>
      {error && !isExplained && (
        <Notice
          tone="red"
          role="alert"
          title="The list could not be loaded."
          action={
            <Button variant="quiet" onClick={retry}>
              Try again
            </Button>
          }
        >
          {error.message}
        </Notice>
      )}
      <div className={styles.box}>
        {toolbar}
        {items?.length === 0 && !isLoading && empty}
        {items && items.length > 0 && <VirtualList key={key} {...list} />}
        {(isLoading || (hasMore && !error)) && <Skeleton label="Loading the list" />}
      </div>
    </>
  );
}
