import { openApiDocument } from "../api/openapi";
import type { STATUS } from "../api/contracts/status";
import { changesFor } from "../auth/changes";
import { mayEverywhere, maySomewhere } from "../model/may";
import type { Overview } from "../model/records";
import { refuseIf } from "../model/requirement";
import { whyNotManageSources } from "../model/source-rights";
import type { Topic } from "../store/db/change-feed";
import { countOpenStates, countVerdicts } from "../store/facets";
import { MARKS, objectPlaces } from "../store/marks";
import { summarise } from "../store/summary";
import { scrape } from "../upkeep/metrics";
import { viewerOf, type Handlers, type Services, type Viewer } from "./handler";

export const statusHandlers: Handlers<typeof STATUS> = {
  getOverview: { run: overviewOf },
  getSummary: { run: ({ seen, query }) => summarise(seen, query) },
  confirmCluster: {
    check: ({ caller, params }) => refuseIf(whyNotManageSources(caller, params.name)),
    run: ({ engines, caller, params }) => engines.confirm(params.name, caller),
  },
  watchChanges: {
    run(context) {
      const { auth, store, credentials, signal } = context;
      return changesFor(
        {
          auth,
          feed: store.changes,
          markOf: (caller, topic) => markOf({ ...context, ...viewerOf(context, caller) }, topic),
        },
        credentials,
        signal,
      );
    },
  },
  getMetrics: {
    check: ({ caller }) =>
      refuseIf(
        mayEverywhere(caller, "viewer")
          ? null
          : "Metrics count everything, so they need the viewer role with no limit.",
      ),
    run: async ({ store, engines, listener }) => ({
      name: "metrics.txt",
      type: "text/plain; version=0.0.4",
      text: await scrape(store, engines, listener ? [listener.metrics] : []),
    }),
  },
  getOpenApi: { run: openApiDocument },
};

async function overviewOf({ store, engines, caller, seen }: Services & Viewer): Promise<Overview> {
  return {
    verdicts: await countVerdicts(seen),
    states: await countOpenStates(seen),
    clusters: (await engines.clusters()).filter(({ name }) => maySomewhere(caller, "viewer", { cluster: name })),
    databaseProblem: store.health.problem,
  };
}

/** Sums up what the caller sees of a topic, so that they hear of no change outside it. */
async function markOf(context: Services & Viewer, topic: Topic): Promise<string> {
  const { seen } = context;
  if (topic === "clusters") {
    const { clusters, databaseProblem } = await overviewOf(context);
    return JSON.stringify([clusters, databaseProblem]);
  }
  if (topic === "health") return JSON.stringify([...(await seen.healthOf(await objectPlaces(seen)))]);
  return MARKS[topic](seen);
}
