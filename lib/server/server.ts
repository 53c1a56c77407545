import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Logger } from "pino";
import type { ProviderSignIn } from "../api/credentials";
import { installFacade, type Facade } from "../api/facade";
import { backOff, pause } from "../async/pause";
import { sharedAdminToken, storedAdminToken } from "../auth/admin-token";
import { Auth, SAFE_TOKEN_LENGTH } from "../auth/auth";
import { declareAccess } from "../auth/people";
import { Provider } from "../auth/provider";
import { providerSignIn } from "../auth/provider-sign-in";
import type { ClusterLink } from "../cluster/cluster";
import type { AccessSettings } from "../config/access";
import { readSecret } from "../config/credentials";
import { NO_CONFIG, type Config, type ServerSettings } from "../config/schema";
import type { Discovering } from "../discovery/keeper";
import { Router } from "../engine/routing/router";
import { startFights } from "../fights/recorder";
import { startFollower } from "../forge/follower";
import { enginesOf } from "../forge/preview";
import { createAdmission } from "../gate/admit";
import { isApiError } from "../model/error";
import { discoverSchema, millisecondsOf } from "../model/records";
import { SOURCE_TYPES } from "../model/source-types";
import { startNotifier } from "../notify/notifier";
import { createFacade } from "../operations/facade";
import { declarePolicies } from "../review/enforce";
import { DiskCache } from "../sources/remotes/cache";
import { Fetcher } from "../sources/remotes/fetcher";
import { openPostgresStore } from "../store/db/postgres/open";
import { allSources, findSource } from "../store/sources";
import { openStore, type Store } from "../store/store";
import { noticeRestore } from "../upkeep/after-restore";
import { startRetention } from "../upkeep/retention";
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
    const { roots, remotes, credentials } = options.config;
    const fetching = { roots, remotes, credentials };
    const cache = new DiskCache(join(dataDir, "cache"), store.vault, log);
    // Replicas may share a data folder, and one must not take another's mirrors for leftovers.
    const marker = store.replicas ? undefined : join(dataDir, "mirrors-at");
    const fetcher = new Fetcher(fetching, { cache, log, marker });
    closers.push(() => fetcher.close());
    // These two go before the HTTP server: event streams, and pushes that wait for plans, would keep it from draining.
    const engines = new Router(clusters, { store, log, fetcher, fights, discovering: discoveringOf(options) });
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
    closers.push(await startFollower({ store, log, engines: enginesOf(engines), access: fetching, origin: url }));
    const { retention } = options.config;
    if (retention) closers.push(await startRetention(store, retention.days, log));
    const fragment = options.adminToken === undefined ? `#token=${encodeURIComponent(token)}` : "";
    return { url, signInUrl: `${url}/sign-in${fragment}`, facade, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function discoveringOf({ config, discover = false, clusters }: ServerOptions): Discovering | undefined {
  if (!discover && config.discover === false) return undefined;
  const settings = typeof config.discover === "boolean" ? discoverSchema.parse({}) : config.discover;
  return { ...settings, rules: config.rules, hasNeighbours: clusters.length > 1 };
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

const FILE = "driftgate.yaml";
const DECLARED = { declaredIn: FILE };
/** Storing a source waits for its plans, which a start must not do for a cluster that hangs. */
const PATIENCE_MS = 3000;
const LONGEST_WAIT_MS = 60_000;

interface Declaring {
  /** Resolves once each of that cluster's sources has been tried. */
  doneOn: (cluster: string) => Promise<void>;
  stop: () => void;
}

/** Makes the stored sources that the file declares equal to those that it declares now. Others are left alone. */
async function declareSources(
  config: Config,
  { engines, store, log }: { engines: Router; store: Store; log: Logger },
): Promise<Declaring> {
  const stopping = new AbortController();
  const { signal } = stopping;

  /** Goes on in the background after a failure: the leading replica may still run on an older file. */
  async function attempt(source: string, change: () => Promise<unknown>, failures = 0): Promise<void> {
    try {
      if (!signal.aborted) await change();
    } catch (error) {
      if (signal.aborted) return;
      // A parser or a renderer quotes the manifests.
      const quotes = isApiError(error) && error.problem.code === "invalid-manifest";
      const reason = quotes ? "Its manifests could not be loaded. Its page says why." : (error as Error).message;
      log.error({ source, reason }, `A source does not follow ${FILE} yet`);
      void pause(backOff(failures + 4, LONGEST_WAIT_MS), signal).then(() => attempt(source, change, failures + 1));
    }
  }

  async function put({ name, rules, ...settings }: Config["sources"][number]): Promise<void> {
    // The file's own rules are there to quiet drift. At a gate they would admit writes.
    const shared = SOURCE_TYPES[settings.type].rulesAdmitWrites ? [] : config.rules;
    try {
      await engines.put(name, { ...settings, rules: [...shared, ...rules] }, FILE, undefined, DECLARED);
    } catch (error) {
      if (isApiError(error) && error.problem.code !== "unavailable" && (await findSource(store, name)))
        await engines.of(name).sources.suspend(name, `Its new settings in ${FILE} are not in force. ${error.message}`);
      throw error;
    }
  }

  const wanted = config.sources.map((source) => ({ ...source, cluster: engines.choose(source.cluster) }));
  const dropped = (config === NO_CONFIG ? [] : await allSources(store)).filter(
    ({ name, declaredIn }) => declaredIn !== null && !wanted.some((source) => source.name === name),
  );

  async function declareOn(cluster: string): Promise<void> {
    // First, so that a renamed source finds its objects unclaimed.
    for (const { name } of dropped.filter((source) => source.cluster === cluster))
      await attempt(name, () => engines.of(name).sources.delete(name, FILE, DECLARED));
    const puts = wanted
      .filter((source) => source.cluster === cluster)
      .map((source) => attempt(source.name, () => put(source)));
    await Promise.all(puts);
  }

  const clusters = new Set([...wanted, ...dropped].map(({ cluster }) => cluster));
  const work = new Map([...clusters].map((cluster) => [cluster, declareOn(cluster)]));
  await Promise.race([Promise.all(work.values()), pause(PATIENCE_MS, signal)]);
  return { doneOn: (cluster) => work.get(cluster) ?? Promise.resolve(), stop: () => stopping.abort() };
}
