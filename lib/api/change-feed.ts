import { setTimeout as sleep } from "node:timers/promises";
import { TOPICS, type Change } from "./contract";

/** Every event makes every open page fetch again, so a large push must not cause one for each object. */
const MIN_GAP_MS = 100;
/** Well inside the minute after which proxies drop a quiet connection. */
const HEARTBEAT_MS = 15_000;

interface Subscriber {
  topics: Set<Change["topics"][number]>;
  /** Set from a publication until the subscriber has looked. */
  due: boolean;
  wake?: () => void;
}

/** Fans changes out to event streams. What a stream has not yet taken is merged, never queued. */
export class ChangeFeed {
  private readonly subscribers = new Set<Subscriber>();
  private closed = false;

  /** With no topics, it only makes each stream check its credentials now. */
  publish(topics: Readonly<Change["topics"]>): void {
    for (const subscriber of this.subscribers) {
      for (const topic of topics) subscriber.topics.add(topic);
      subscriber.due = true;
      subscriber.wake?.();
    }
  }

  close(): void {
    this.closed = true;
    this.publish([]);
  }

  /** Starts with every topic, since a client cannot know what it missed while it was not connected. */
  async *subscribe(isAllowed: () => Promise<boolean>, signal: AbortSignal): AsyncGenerator<Change> {
    const subscriber: Subscriber = { topics: new Set(TOPICS), due: false };
    const leave = (): void => {
      this.subscribers.delete(subscriber);
      subscriber.wake?.();
    };
    const isOpen = (): boolean => !this.closed && !signal.aborted;
    this.subscribers.add(subscriber);
    signal.addEventListener("abort", leave);
    try {
      while (isOpen() && (await isAllowed())) {
        const topics = [...subscriber.topics];
        subscriber.topics.clear();
        yield { topics };
        await sleep(MIN_GAP_MS);
        if (isOpen() && !subscriber.due) await wokenOrHeartbeat(subscriber);
        subscriber.due = false;
      }
    } finally {
      leave();
    }
  }
}

function wokenOrHeartbeat(subscriber: Subscriber): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, HEARTBEAT_MS);
    subscriber.wake = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}
