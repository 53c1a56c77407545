import { useEffect, useState, type ReactNode } from "react";
import { hrefOf } from "@/components/ui/href";
import { Input } from "@/components/ui/input";
import { MAX_SEARCH_LENGTH, type Filter } from "./filter";

const PAUSE_MS = 150;

/** Shows the address's search, except between a keystroke and the pause that puts it there. */
export function Search({ filter: { verdict, q } }: { filter: Filter }): ReactNode {
  const [draft, setDraft] = useState<string>();
  if (draft === q) setDraft(undefined);

  useEffect(() => {
    if (draft === undefined) return;
    const timer = setTimeout(() => history.replaceState(null, "", hrefOf("/objects", { verdict, q: draft })), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft, verdict]);

  return (
    <Input
      type="search"
      aria-label="Search objects"
      placeholder="Search"
      maxLength={MAX_SEARCH_LENGTH}
      value={draft ?? q}
      onChange={(event) => setDraft(event.target.value)}
    />
  );
}
