import { useEffect, useEffectEvent, useMemo, useRef, type ReactNode } from "react";
import type { Shortcut } from "@/components/keys/shortcuts";
import { useKeys } from "@/components/keys/use-keys";
import styles from "./list.module.css";
import { placeAt, putInAddress } from "./place";
import type { Pages } from "./use-pages";
import { usePlace } from "./use-place";
import { useRowsInView } from "./use-rows-in-view";

/** How many rows ahead of the reader the next page is asked for. */
const LEAD = 30;

export interface ListProps<Item> {
  label: string;
  pages: Pages<Item>;
  idOf: (item: Item) => string;
  /** How many there are, loaded or not. */
  total?: number;
  /** Further keys, given the row that the reader is on. */
  keys?: (current: Item | undefined) => Shortcut[];
  /** A row's content. Its first link is what takes the focus, and what opens. */
  children: (item: Item) => ReactNode;
}

export function VirtualList<Item>({ label, pages, idOf, total, keys, children }: ListProps<Item>): ReactNode {
  const { items, hasMore } = pages;
  const list = useRef<HTMLUListElement>(null);
  const ids = useMemo(() => (items ?? []).map(idOf), [items, idOf]);
  const { place, isSeeking, reveals, goTo, mark } = usePlace(ids, pages);
  const virtualizer = useRowsInView(list, ids, place?.index);
  const drawn = virtualizer.getVirtualItems();
  const link = (): HTMLElement | null | undefined => list.current?.querySelector("[data-current=true] a");

  const wantsMore = isSeeking || (drawn.at(-1)?.index ?? 0) + LEAD >= ids.length;
  useEffect(() => {
    if (wantsMore && hasMore && !pages.isFetching && !pages.error) pages.loadMore();
  });

  const reveal = useEffectEvent(() => {
    if (!place) return;
    link()?.focus({ preventScroll: true });
    virtualizer.scrollToIndex(place.index);
  });
  useEffect(() => reveal(), [reveals]);

  // A row that leaves takes the focus with it, and a dialog then has nothing to give it back to.
  const regain = useEffectEvent(() => {
    if (document.activeElement === document.body) link()?.focus({ preventScroll: true });
  });
  useEffect(() => {
    const listener = (): void => void setTimeout(() => regain());
    regain();
    document.addEventListener("close", listener, true);
    return () => document.removeEventListener("close", listener, true);
  }, [place?.id]);

  function move(step: number): void {
    const firstInView = virtualizer.range?.startIndex ?? 0;
    goTo(placeAt(ids, place ? place.index + step : firstInView));
  }
  useKeys("In the list", [
    { keys: ["j", "ArrowDown"], label: "Next row", run: () => move(1), repeats: true },
    { keys: ["k", "ArrowUp"], label: "Previous row", run: () => move(-1), repeats: true },
    { keys: ["o"], label: "Open (as Enter does)", run: () => link()?.click() },
    ...(keys?.(place && items?.[place.index]) ?? []),
  ]);

  return (
    <ul
      ref={list}
      className={styles.rows}
      aria-label={label}
      aria-busy={pages.isStandIn}
      style={{ minHeight: virtualizer.getTotalSize() }}
    >
      {drawn.map(({ key, index, start }, order) => {
        const item = items?.[index] as Item;
        const here = { id: idOf(item), index };
        return (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            data-current={here.id === place?.id}
            aria-posinset={index + 1}
            aria-setsize={hasMore ? (total ?? -1) : ids.length}
            // In the flow, so that rows do not overlap before they are measured.
            style={{ marginTop: start - (drawn[order - 1]?.end ?? virtualizer.options.scrollMargin) }}
            onFocus={() => mark(here)}
            // Not at each step of a held key: browsers limit how often an address may change.
            onKeyUp={() => putInAddress(here)}
            onClickCapture={() => putInAddress(here)}
          >
            {children(item)}
          </li>
        );
      })}
    </ul>
  );
}
