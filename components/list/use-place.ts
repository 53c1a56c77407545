import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { findPlace, followPlace, placeIn, type Place } from "./place";

interface Kept {
  place: Place | undefined;
  /** Whether the address names a row that has not been loaded yet. */
  isSeeking: boolean;
  /** Counts the times that the place was asked to be shown. A live update moves it without scrolling. */
  reveals: number;
  /** Scrolls there, and takes the focus. */
  goTo: (place: Place | undefined) => void;
  /** Notes where the focus has gone by itself. */
  mark: (place: Place) => void;
}

/** The reader's place among `ids`. It starts where the address says, once `ids` are those of that address. */
export function usePlace(ids: string[], { hasMore, isStandIn }: { hasMore: boolean; isStandIn: boolean }): Kept {
  const params = useSearchParams();
  const [wanted, setWanted] = useState(() => placeIn(params));
  const [place, setPlace] = useState<Place>();
  const [reveals, setReveals] = useState(0);
  const [known, setKnown] = useState(ids);

  function mark(next: Place | undefined): void {
    setWanted(undefined);
    setPlace(next);
  }
  function goTo(next: Place | undefined): void {
    mark(next);
    setReveals(reveals + 1);
  }

  const found = wanted && !isStandIn && findPlace(wanted, ids, hasMore);
  if (found) goTo(found);
  if (known !== ids) {
    setKnown(ids);
    if (place) setPlace(followPlace(place, known, ids));
  }
  return { place, isSeeking: wanted !== undefined, reveals, goTo, mark };
}
