import { defaultRangeExtractor, useWindowVirtualizer, type Range, type Virtualizer } from "@tanstack/react-virtual";
import { useCallback, useLayoutEffect, useState, type RefObject } from "react";

/** Clears the sticky toolbar, and shows that a next row exists. */
const SCROLL_PADDING = 96;

/** Chooses the rows of `list` to draw. The one at `pinned` always is, or scrolling away would drop its focus. */
export function useRowsInView(
  list: RefObject<HTMLElement | null>,
  ids: string[],
  pinned: number | undefined,
): Virtualizer<Window, Element> {
  const [top, setTop] = useState(0);
  const [isScrolledInto, setScrolledInto] = useState(false);

  useLayoutEffect(() => {
    let known: number | undefined;
    const observer = new ResizeObserver(() => {
      const now = (list.current?.getBoundingClientRect().top ?? 0) + scrollY;
      // What comes and goes above the list must not move the rows that someone has scrolled to.
      if (known !== undefined && now !== known && scrollY > known) scrollBy(0, now - known);
      setTop((known = now));
    });
    observer.observe(document.body);
    return () => observer.disconnect();
  }, [list]);

  return useWindowVirtualizer({
    count: ids.length,
    getItemKey: useCallback((index: number) => ids[index] ?? index, [ids]),
    estimateSize: () => 40,
    overscan: 8,
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = new Set(defaultRangeExtractor(range));
        if (pinned !== undefined && pinned < range.count) indexes.add(pinned);
        return [...indexes].sort((a, b) => a - b);
      },
      [pinned],
    ),
    scrollMargin: top,
    scrollPaddingStart: SCROLL_PADDING,
    scrollPaddingEnd: SCROLL_PADDING,
    // The server draws one screen, which the browser's first render must match.
    initialRect: { width: 0, height: 800 },
    initialOffset: 0,
    // "end" holds the rows in view still when others come or go above. At the top, new rows should show instead.
    anchorTo: isScrolledInto ? "end" : "start",
    // Never stick to the bottom, as a chat would.
    scrollEndThreshold: -Infinity,
    onChange: ({ scrollOffset }) => setScrolledInto((scrollOffset ?? 0) > top),
  });
}
