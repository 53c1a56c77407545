import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Input } from "@/components/ui/input";
import { MAX_SEARCH_LENGTH } from "./filter";
import { addressWith, useView } from "./use-view";

const PAUSE_MS = 150;

/** Shows the address's search, except between a keystroke and the pause that puts it there. */
export function Search({ label }: { label: string }): ReactNode {
  const { params } = useView();
  const input = useRef<HTMLInputElement>(null);
  const q = params.get("q") ?? "";
  const [draft, setDraft] = useState<string>();
  if (draft === q) setDraft(undefined);
  useKeys("Find", [{ keys: ["/"], label: "Search", run: () => input.current?.select() }]);

  function commit(): void {
    if (draft !== undefined) history.replaceState(null, "", addressWith({ q: draft }));
  }
  // Once the focus has left, the search is in the address already, and changing that again would cancel a navigation.
  const onPause = useEffectEvent(() => document.activeElement === input.current && commit());
  useEffect(() => {
    const timer = setTimeout(() => onPause(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <Input
      ref={input}
      type="search"
      aria-label={label}
      placeholder="Search"
      maxLength={MAX_SEARCH_LENGTH}
      value={draft ?? q}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        const leaves = key === "Enter" || key === "ArrowDown" || (key === "Escape" && currentTarget.value === "");
        if (leaves && !nativeEvent.isComposing) currentTarget.blur();
      }}
    />
  );
}
