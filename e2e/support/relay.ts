import { once } from "node:events";
import { createConnection, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** A loopback relay before the server at `url`, for the length of one test. Its own `url` leads through it. */
export async function relayTo(url: string) {
  const sockets = new Set<Socket>();
  let first: Socket | undefined;
  let frozen: Socket | undefined;
  let state: "open" | "frozen" | "refusing" = "open";
  const hold = (socket: Socket) =>
    sockets.add(socket.on("error", () => undefined).on("close", () => sockets.delete(socket)));

  const server = createServer((near) => {
    hold(near);
    first ??= near;
    const passes = () => state === "open" && frozen !== near;
    if (state === "refusing") near.destroy();
    if (state !== "open") return;
    const far = createConnection(Number(new URL(url).port), "127.0.0.1");
    hold(far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (bytes) => passes() && to.write(bytes));
      from.on("close", () => passes() && to.end());
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function reset(next: typeof state) {
    state = next;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => void (reset("refusing"), server.close()));

  return {
    url: Object.assign(new URL(url), { port: server.address().port }).href,
    /** Passes nothing on, and tells neither end, as when a network is cut. */
    freeze: () => void (state = "frozen"),
    /** The same for the first connection alone. */
    freezeFirst: () => void (frozen = first),
    refuse: () => reset("refusing"),
    mend: () => reset("open"),
  };
}
