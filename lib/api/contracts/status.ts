import { z } from "zod";
import * as contract from "../../model/records";
import type { Section } from "./operation";

/** The server and its clusters as a whole. */
export const STATUS = {
  "GET /overview": {
    id: "getOverview",
    role: "viewer",
    summary: "Count objects by verdict and open reconciliations by state, and name unreachable clusters",
    response: contract.overviewSchema,
  },
  "GET /summary": {
    id: "getSummary",
    role: "viewer",
    summary: "Sum up what is in sync, what has drifted and what awaits review, as the Overview page does",
    query: contract.summaryQuerySchema,
    response: contract.summarySchema,
  },
  "POST /clusters/{name}/confirm": {
    id: "confirmCluster",
    role: "admin",
    summary: "Accept that a cluster's name now stands for another cluster, and let writes go on",
    params: z.object({ name: z.string() }),
  },
  "GET /events": {
    id: "watchChanges",
    role: "viewer",
    summary: "Hear what to fetch again, as it changes",
    response: "events",
  },
  "GET /metrics": {
    id: "getMetrics",
    role: "viewer",
    summary: "Get Prometheus metrics, as at /metrics. The role must have no limit",
    response: "file",
  },
  "GET /openapi.json": { id: "getOpenApi", role: "viewer", summary: "Get this document", response: z.looseObject({}) },
} as const satisfies Section;
