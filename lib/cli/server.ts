import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import pino from "pino";
import { installFacade, type Facade } from "../api/facade";
import { storedAdminToken } from "../auth/admin-token";
import { Auth } from "../auth/auth";
import type { Cluster } from "../cluster/cluster";
import { startEngine, type Engine } from "../engine/engine";
import { openStore, type Store } from "../store/store";
import { createFacade } from "./facade";
import { openHttpServer, type Handler } from "./http-server";
import type { ServerSettings } from "./settings";

/** This file runs from its bundle in dist. */
const PROJECT_DIR = fileURLToPath(new URL("..", import.meta.url));

export interface ServerOptions extends ServerSettings {
  /** Closed when the server stops, or fails to start. */
  cluster: Cluster;
  /** Fills the first sources. Pages are served meanwhile, but the server is not ready, and writes nothing, until it is done. */
  load?: (sources: Engine["sources"], store: Store) => Promise<void>;
}

export interface RunningServer {
  url: string;
  /** Holds the token only if Driftgate made it: one that the user gave is never shown. */
  signInUrl: string;
  facade: Facade;
  stop(): Promise<void>;
}

/** The composition root: store, engine and Next, in one process. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { cluster, dataDir, publicUrl, secretKey } = options;
  const log = pino({ level: options.logLevel, base: null }, pino.destination({ fd: process.stderr.fd, sync: true }));

  let ready = false;
  const closers: (() => unknown)[] = [() => cluster.close()];
  async function stop(): Promise<void> {
    ready = false;
    for (const close of closers.splice(0).reverse()) await close();
  }

  try {
    const store = await openStore({ dataDir, secretKey });
    closers.push(() => store.close());
    const token = options.adminToken ?? storedAdminToken(dataDir);
    if (token.length < 16) log.warn("The admin token is short enough to guess. Use 16 or more random characters.");

    const http = await openHttpServer(options, log);
    closers.push(() => http.close());
    // These two go before the HTTP server: event streams, and pushes that wait for plans, would keep it from draining.
    const engine = await startEngine({ store, cluster, log });
    closers.push(
      () => engine.stop(),
      () => store.changes.close(),
    );

    const auth = new Auth(store, token);
    const facade = createFacade({ store, engine, cluster, auth, log, publicUrl, isReady: () => ready });
    installFacade(facade);
    http.serve(await startNext(http.url));
    await options.load?.(engine.sources, store);
    engine.startWriting();
    ready = true;

    const url = publicUrl ?? http.url.origin;
    const fragment = options.adminToken === undefined ? `#token=${encodeURIComponent(token)}` : "";
    return { url, signInUrl: `${url}/sign-in${fragment}`, facade, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function startNext({ hostname, port }: URL): Promise<Handler> {
  // Loaded last, since it is slow and everything else can fail first.
  const { default: next } = await import("next");
  // Next listens for upgrades on `httpServer`. On the real one it would swallow each request that offers HTTP/2 (h2c).
  const app = next({ dir: PROJECT_DIR, hostname, port: Number(port), httpServer: createServer() });
  await app.prepare();
  return app.getRequestHandler();
}
