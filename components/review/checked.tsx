import { useSyncExternalStore, type ReactNode } from "react";
import { Age } from "@/components/ui/age";

function subscribe(notify: () => void): () => void {
  const timer = setInterval(notify, 1000);
  return () => clearInterval(timer);
}

/** To the second at first, because in an incident a minute is long. */
export function Checked({ at }: { at: string }): ReactNode {
  const read = (): number => Math.min(Math.max(Math.floor((Date.now() - Date.parse(at)) / 1000), 0), 60);
  const seconds = useSyncExternalStore(subscribe, read, () => 60);
  return <>checked by the API server {seconds < 60 ? <time dateTime={at}>{seconds} s ago</time> : <Age at={at} />}</>;
}
