import type { Logger } from "pino";
import type { ProviderSignIn } from "../api/credentials";
import type { Call, IdOf, Result } from "../api/facade";
import type { Route } from "../api/operations";
import type { Auth } from "../auth/auth";
import type { ClusterLink } from "../cluster/cluster";
import type { FetchAccess } from "../config/fetch-access";
import type { Router } from "../engine/routing/router";
import type { GateListener } from "../gate/listener";
import type { Identity } from "../model/records";
import type { LiveReader } from "../review/read";
import { withinScope } from "../store/scope";
import { messageAsSeen } from "../store/as-seen";
import type { Store } from "../store/store";

/** What an operation does. Both steps run only for a caller who holds the operation's role somewhere. */
export interface Handler<R extends Route> {
  /**
   * Throws unless the caller holds the role for what the call is about. It looks that up through `seen`, so that only
   * what they can see is "forbidden". A call that only reads through `seen` needs no check.
   */
  check?: (context: Context<R>) => unknown;
  run: (context: Context<R>) => Result<R> | Promise<Result<R>>;
}

/** A handler for every operation in one file of lib/api/contracts, by its id. */
export type Handlers<Section> = { [R in keyof Section & Route as IdOf<R>]: Handler<R> };

type Context<R extends Route> = Services & Call<R> & (Call<R> extends { caller: Identity } ? Viewer : unknown);

export interface Viewer {
  caller: Identity;
  /** Finds only what the caller may view. `store` finds everything. */
  seen: LiveReader;
}

/** The running parts of the server. */
export interface Services {
  store: Store;
  engines: Router;
  clusters: ClusterLink[];
  listener: GateListener | undefined;
  fetching: FetchAccess;
  auth: Auth;
  provider: ProviderSignIn | undefined;
  log: Logger;
  publicUrl: string | undefined;
  isReady: () => boolean;
}

export function viewerOf(services: Services, caller: Identity): Viewer {
  const { grants } = caller;
  const seen: LiveReader = {
    ...withinScope(liveReader(services), grants),
    async healthOf(objects) {
      const found = [...(await services.engines.healthOf(objects))];
      return new Map(
        found.map(([id, health]) => [id, { ...health, message: messageAsSeen({ grants }, health.message) }]),
      );
    },
  };
  return { caller, seen };
}

export function liveReader({ store, engines }: Services): LiveReader {
  return { db: store.db, vault: store.vault, healthOf: (objects) => engines.healthOf(objects) };
}
