import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";

/** Listens on the port for a moment, and gives its number: any free one for 0. Fails as `listen` does. */
export async function tryPort(port: number, host = "127.0.0.1"): Promise<number> {
  const server = createServer().listen(port, host);
  await once(server, "listening");
  const bound = (server.address() as AddressInfo).port;
  await once(server.close(), "close");
  return bound;
}

/** A free port on loopback: the preferred one if it can be had. */
export function freePort(preferred = 0): Promise<number> {
  return tryPort(preferred).catch(() => tryPort(0));
}
