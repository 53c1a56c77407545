import type { Change } from "./contract";

/** Server-sent events. A change is taken only when the client has room for it, so a slow one costs no memory. */
export function eventStream(changes: AsyncIterable<Change>): Response {
  const iterator = changes[Symbol.asyncIterator]();
  const frames = new ReadableStream<string>({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(frameOf(next.value));
    },
    async cancel() {
      await iterator.return?.();
    },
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
  return change.topics.length === 0 ? ": heartbeat\n\n" : `event: change\ndata: ${JSON.stringify(change)}\n\n`;
}
