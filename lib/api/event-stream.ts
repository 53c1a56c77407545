import { TOPICS, type Change } from "./contract";

/** Well inside the minute after which proxies drop a quiet connection. */
const HEARTBEAT_MS = 15_000;

/** Server-sent events. A change is taken only when the client has room for it, so a slow one costs no memory. */
export function eventStream(changes: AsyncIterable<Change>): Response {
  const iterator = changes[Symbol.asyncIterator]();
  let heartbeat: NodeJS.Timeout;
  const frames = new ReadableStream<string>({
    start(controller) {
      // A client cannot know what it missed while it was not connected.
      controller.enqueue(frameOf({ topics: [...TOPICS] }));
      heartbeat = setInterval(() => {
        if (controller.desiredSize === 1) controller.enqueue(": heartbeat\n\n");
      }, HEARTBEAT_MS).unref();
    },
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) {
        clearInterval(heartbeat);
        controller.close();
      } else {
        controller.enqueue(frameOf(next.value));
      }
    },
    cancel: () => clearInterval(heartbeat),
  });
  return new Response(frames.pipeThrough(new TextEncoderStream()), {
    // Compression and nginx's buffer would both hold events back.
    headers: {
      "content-type": "text/event-stream",
      "cache-control": "no-store, no-transform",
      "x-accel-buffering": "no",
    },
  });
}

function frameOf(change: Change): string {
  return `event: change\ndata: ${JSON.stringify(change)}\n\n`;
}
