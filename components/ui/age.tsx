"use client";

import { useSyncExternalStore, type ReactNode } from "react";

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

function describeAge(at: string): string {
  const elapsed = Date.now() - Date.parse(at);
  const unit = UNITS.find(([, length]) => elapsed >= length);
  return unit ? `${Math.floor(elapsed / unit[1])} ${unit[0]} ago` : "just now";
}

function subscribe(notify: () => void): () => void {
  const timer = setInterval(notify, 15_000);
  return () => clearInterval(timer);
}

export function Age({ at }: { at: string }): ReactNode {
  const read = (): string => describeAge(at);
  const age = useSyncExternalStore(subscribe, read, read);
  // A minute may pass between the server's render and the browser's.
  return (
    <time dateTime={at} title={new Date(at).toUTCString()} suppressHydrationWarning>
      {age}
    </time>
  );
}
