import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import type { Logger } from "pino";
import type { ProviderSignIn } from "../api/credentials";
import { installFacade, type Facade } from "../api/facade";
import { sharedAdminToken, storedAdminToken } from "../auth/admin-token";
import { Auth, SAFE_TOKEN_LENGTH } from "../auth/auth";
import { declareAccess } from "../auth/people";
import { Provider } from "../auth/provider";
import { providerSignIn } from "../auth/provider-sign-in";
import type { ClusterLink } from "../cluster/cluster";
import type { AccessSettings } from "../config/access";
import { readSecret } from "../config/credentials";
import { NO_CONFIG, type ServerSettings } from "../config/schema";
import { Router } from "../engine/routing/router";
import { startFights } from "../fights/recorder";
import { createAdmission } from "../gate/admit";
import { millisecondsOf } from "../model/records";
import { startNotifier } from "../notify/notifier";
import { createFacade } from "../operations/facade";
import { declarePolicies } from "../review/enforce";
import { openPostgresStore } from "../store/db/postgres/open";
import { openStore, type Store } from "../store/store";
import { noticeRestore } from "../upkeep/after-restore";
import { startRetention } from "../upkeep/retention";
import { declareSources } from "./declared-sources";
import { openGateListener } from "./gate-listener";
import { openHttpServer, type Handler } from "./http-server";

/** This file runs from its bundle in dist. */
const PROJECT_DIR = fileURLToPath(new URL("..", import.meta.url));

export interface ServerOptions extends ServerSettings {
  log: Logger;
  clusters: ClusterLink[];
  /** Of PostgreSQL. Without it, state is kept in the data folder. */
  databaseUrl?: string | undefined;
  /** Fills the first sources. Pages are served meanwhile, but the server is not ready, and writes nothing, until it is done. */
  load?: (engines: Router, store: Store) => Promise<void>;
}

export interface RunningServer {
  url: string;
  /** Holds the token only if Driftgate made it: one that the user gave is never shown. */
  signInUrl: string;
  facade: Facade;
  stop(): Promise<void>;
}

/** The composition root: store, engines and Next, in one process. */
export async function startServer(options: ServerOptions): Promise<RunningServer> {
  const { log, clusters, databaseUrl, dataDir, publicUrl, secretKey } = options;

  let ready = false;
  const closers: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    ready = false;
    for (const close of closers.splice(0).reverse()) await close();
  }

  try {
    const store = await (databaseUrl === undefined
      ? openStore({ dataDir, secretKey })
      : openPostgresStore({ databaseUrl, dataDir, secretKey, log }));
    closers.push(() => store.close());
    store.health.on("change", () => {
      if (store.health.problem === null) log.info("The database takes writes again");
      else log.error(store.health.problem);
    });
    await noticeRestore(store, log);
    // A forgotten --config would otherwise void people's approvals, and release what is frozen or half approved.
    if (options.config !== NO_CONFIG) {
      await declareAccess(store, options.config);
      await declarePolicies(store, options.config.policies);
    }
    const token =
      options.adminToken ?? (store.replicas ? await sharedAdminToken(store, dataDir) : storedAdminToken(dataDir));
    const access = await openAccess(store, token, options.config, log);

    const fights = startFights(store, millisecondsOf(options.config.fights.quietFor), log);
    closers.push(fights.stop);

    const http = await openHttpServer(options, log, options.config.trustedProxies);
    closers.push(() => http.close());
    const url = publicUrl ?? http.url.origin;
    // The gate outlasts the engines, whose last writes may have to pass it.
    const admission = createAdmission({ store, clusters, fights, log, origin: url });
    closers.push(() => admission.close());
    const listener = await openGateListener(options, { store, admission, log });
    closers.push(() => listener?.close());
    // These two go before the HTTP server: event streams, and pushes that wait for plans, would keep it from draining.
    const fetching = { roots: options.config.roots, credentials: options.config.credentials };
    const engines = new Router(clusters, { store, log, fetching, fights });
    closers.push(
      () => engines.stop(),
      () => store.changes.close(),
    );
    await engines.start();

    const isReady = (): boolean => ready && (store.replicas?.session.isTrusted() ?? true);
    const facade = createFacade({ store, engines, clusters, listener, fetching, ...access, log, publicUrl, isReady });
    installFacade(facade);
    http.serve(await startNext(http.url));
    const declaring = await declareSources(options.config, { engines, store, log });
    closers.push(declaring.stop);
    listener?.serve();
    await options.load?.(engines, store);
    engines.startWriting(declaring.doneOn);
    ready = true;

    closers.push(await startNotifier({ store, log, destinations: options.config.notifications, origin: url }));
    const { retention } = options.config;
    if (retention) closers.push(await startRetention(store, retention.days, log));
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

async function openAccess(
  store: Store,
  adminToken: string,
  settings: AccessSettings,
  log: Logger,
): Promise<{ auth: Auth; provider: ProviderSignIn | undefined }> {
  const { oidc, roles } = settings;
  if (adminToken.length < SAFE_TOKEN_LENGTH)
    log.warn(`The admin token is short enough to guess. Use ${SAFE_TOKEN_LENGTH} or more random characters.`);
  if (oidc && roles.length === 0) log.warn("Nobody can sign in with the provider until `roles` gives them a role.");

  const auth = new Auth(store, adminToken, settings);
  const provider = oidc && new Provider(oidc, oidc.clientSecret && (await readSecret(oidc.clientSecret)));
  return { auth, provider: provider && providerSignIn(provider, auth, store, log) };
}
