import { once } from "node:events";
import { createServer, isIPv6, type AddressInfo, type Server } from "node:net";

type Address = { host: string; port: number };

const FLAGS = { host: "--host", port: "--port" };

/** Gives the URL at which this machine reaches the server, or fails with what to change. */
export async function listen(server: Server, { host, port }: Address, flags: typeof FLAGS = FLAGS): Promise<URL> {
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(
      code === "EADDRINUSE"
        ? `Port ${port} on ${host} is already in use. Stop what is using it, or choose another with ${flags.port}.`
        : `Cannot listen on port ${port} of ${host} (${code ?? message}). Check ${flags.host} and ${flags.port}.`,
      { cause },
    );
  }
  const reachable = ["0.0.0.0", "::"].includes(host) ? "127.0.0.1" : host;
  return new URL(
    `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(server.address() as AddressInfo).port}`,
  );
}

/** Fails as `listen` would, so that nobody waits through a slow start to hear it. */
export async function checkCanListen(address: Address): Promise<void> {
  const probe = createServer((socket) => socket.destroy());
  await listen(probe, address);
  await once(probe.close(), "close");
}
