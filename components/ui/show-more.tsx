import { useState, type ReactNode } from "react";
import { Button } from "./button";

interface More {
  hidden: number;
  onMore: () => void;
}

/** The start of a list that may be too long to draw, and the props of the `ShowMore` that extends it. */
export function useShown<Item>(items: readonly Item[], first: number): [Item[], More] {
  const [count, setCount] = useState(first);
  const onMore = (): void => setCount(count + Math.max(first, 100));
  return [items.slice(0, count), { hidden: items.length - count, onMore }];
}

export function ShowMore({ hidden, what, onMore }: More & { what: string }): ReactNode {
  return (
    hidden > 0 && (
      <div>
        <Button variant="quiet" onClick={onMore}>
          Show more {what} ({hidden} left)
        </Button>
      </div>
    )
  );
}
