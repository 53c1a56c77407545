import { isApiError, isDatabaseFault } from "@/lib/model/error";
import type { Change } from "@/lib/model/records";
import { api } from "./api";

export type Connection = "connecting" | "live" | "down" | "no-database" | "signed-out";
export type Topic = Change["topics"][number];

interface Listener {
  onConnection(connection: Connection): void;
  /** Never called again before it has settled; what changes meanwhile is gathered for the next call. */
  refetch(topics: ReadonlySet<Topic>): Promise<void>;
}

const RETRY_MS = 2000;
const LONGEST_REST_MS = 3000;

/** Follows the server's `change` events until the returned function is called. */
export function followChanges(listener: Listener): () => void {
  let source: EventSource | undefined;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let stale = new Set<Topic>();
  let fetching = false;

  async function catchUp(): Promise<void> {
    if (fetching) return;
    fetching = true;
    while (stale.size > 0) {
      const topics = stale;
      stale = new Set();
      const began = performance.now();
      await listener.refetch(topics);
      // Changes never pause during a large batch, and a reader must leave most of the server's time to its writes.
      const rest = Math.min(2 * (performance.now() - began), LONGEST_REST_MS);
      await new Promise((resolve) => setTimeout(resolve, rest));
    }
    fetching = false;
  }

  function close(): void {
    clearTimeout(retry);
    source?.close();
    source = undefined;
  }

  function open(): void {
    close();
    // A browser allows six connections to a host, so tabs in the background must not each hold one.
    if (document.hidden) return;
    const opened = (source = new EventSource("/api/v1/events"));
    // The first event of a connection names every topic, which covers whatever was missed.
    opened.addEventListener("change", (event: MessageEvent<string>) => {
      listener.onConnection("live");
      for (const topic of (JSON.parse(event.data) as Change).topics) stale.add(topic);
      void catchUp();
    });
    opened.addEventListener("error", () => {
      opened.close();
      void diagnose().then((connection) => {
        if (source !== opened) return;
        listener.onConnection(connection);
        if (connection !== "signed-out") retry = setTimeout(open, RETRY_MS);
      });
    });
  }

  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    document.removeEventListener("visibilitychange", open);
    close();
  };
}

/** An EventSource does not say why it failed, but an ordinary request does. */
async function diagnose(): Promise<Connection> {
  const failure = await api("GET /overview").catch((error: unknown) => error);
  if (isDatabaseFault(failure)) return "no-database";
  return isApiError(failure) && failure.problem.code === "unauthenticated" ? "signed-out" : "down";
}
