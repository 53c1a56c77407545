import type { Facade } from "../api/facade";
import type { Operation } from "../api/contracts/operation";
import { OPERATIONS, type Route } from "../api/operations";
import type { Identity } from "../model/records";
import { requireRole } from "../model/requirement";
import { databaseAnswers } from "../upkeep/metrics";
import { accessHandlers } from "./access";
import { compareHandlers } from "./compare";
import { viewerOf, type Handler, type Handlers, type Services } from "./handler";
import { oversightHandlers } from "./oversight";
import { pullRequestHandlers } from "./pull-requests";
import { reviewHandlers } from "./review";
import { ruleHandlers } from "./rules";
import { shareHandlers } from "./shares";
import { sourceHandlers } from "./sources";
import { statusHandlers } from "./status";
import { stepHandlers } from "./steps";
import { writerHandlers } from "./writers";

/** This does not compile while an operation lacks its handler. */
const HANDLERS: Handlers<typeof OPERATIONS> = {
  ...accessHandlers,
  ...statusHandlers,
  ...sourceHandlers,
  ...pullRequestHandlers,
  ...ruleHandlers,
  ...reviewHandlers,
  ...stepHandlers,
  ...oversightHandlers,
  ...writerHandlers,
  ...compareHandlers,
  ...shareHandlers,
};

type Method = (call: { caller: Identity }) => Promise<unknown>;

export function createFacade(services: Services): Facade {
  const { store, auth, provider, log, publicUrl, isReady } = services;
  const methods = Object.values(OPERATIONS).map((operation) => [
    operation.id,
    methodOf(services, operation, HANDLERS[operation.id] as Handler<Route>),
  ]);
  return {
    ...(Object.fromEntries(methods) as Pick<Facade, keyof typeof HANDLERS>),
    publicUrl,
    provider,
    identify: (credentials) => auth.identify(credentials),
    // Asked last, since the server may begin to stop while the database is being asked.
    isReady: async () => (await databaseAnswers(store)) && isReady(),
    logFailure: (error, context) => log.error({ err: error, ...context }, "A request failed"),
  };
}

/** Pages call the facade directly, so this is where roles are enforced. */
function methodOf(services: Services, { role }: Operation, { check, run }: Handler<Route>): Method {
  return async (call) => {
    if (role !== "anyone") requireRole(call.caller, role);
    const context = { ...call, ...services, ...(role !== "anyone" && viewerOf(services, call.caller)) } as never;
    await check?.(context);
    return run(context);
  };
}
