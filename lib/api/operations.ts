import { z } from "zod";
import { MAX_BYTES } from "../manifest/limits";
import * as contract from "./contract";

export const MIB = 1024 * 1024;

export interface Operation {
  /** The OpenAPI `operationId`. */
  id: string;
  summary: string;
  /** Needs no credentials. */
  open?: true;
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** `manifests` is passed on as bytes, whatever its content type. */
  body?: z.ZodType | "manifests";
  /** 1 MiB unless given. */
  maxBodyBytes?: number;
  /** `events` is a stream of `change` events. Without a response, the answer is a 204. */
  response?: z.ZodType | "events";
}

function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<contract.Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

const byName = z.object({ name: contract.sourceNameSchema });
const byId = z.object({ id: z.string() });
const decision = { params: byId, body: contract.decisionSchema, response: contract.reconciliationSchema };
const batch = { body: contract.batchSchema, maxBodyBytes: 32 * MIB, response: contract.batchResultSchema };

/** Everything under /api/v1. Routing, validation, the OpenAPI document and the client's types all come from here. */
export const OPERATIONS = {
  "POST /session": {
    id: "signIn",
    summary: "Trade a token for a session cookie",
    open: true,
    body: contract.signInSchema,
    maxBodyBytes: 16 * 1024,
    response: contract.sessionSchema,
  },
  "DELETE /session": { id: "signOut", summary: "End the cookie's session and its event streams" },
  "GET /overview": {
    id: "getOverview",
    summary: "Count objects by verdict and open reconciliations by state, and name unreachable clusters",
    response: contract.overviewSchema,
  },
  "GET /events": { id: "watchChanges", summary: "Hear what to fetch again, as it changes", response: "events" },
  "GET /openapi.json": { id: "getOpenApi", summary: "Get this document", response: z.looseObject({}) },

  "GET /sources": {
    id: "listSources",
    summary: "List sources",
    query: contract.pageQuerySchema,
    response: pageOf(contract.sourceSchema),
  },
  "GET /sources/{name}": { id: "getSource", summary: "Get a source", params: byName, response: contract.sourceSchema },
  "PUT /sources/{name}": {
    id: "putSource",
    summary: "Create a source, or replace its settings and plan its objects again",
    params: byName,
    body: contract.sourceSettingsSchema,
    response: contract.sourceSchema,
  },
  "DELETE /sources/{name}": {
    id: "deleteSource",
    summary: "Delete a source and withdraw its open reconciliations, leaving the cluster alone",
    params: byName,
  },
  "PUT /sources/{name}/manifests": {
    id: "pushManifests",
    summary: "Replace a source's whole desired state, and wait until every object is planned",
    params: byName,
    body: "manifests",
    maxBodyBytes: MAX_BYTES,
    response: contract.pushResultSchema,
  },
  "POST /sources/{name}/refresh": {
    id: "refreshSource",
    summary: "Read a source's objects afresh, and wait until their plans are current",
    params: byName,
    response: contract.sourceSchema,
  },

  "GET /objects": {
    id: "listObjects",
    summary: "List objects",
    query: contract.objectQuerySchema,
    response: pageOf(contract.objectRowSchema),
  },
  "GET /objects/{id}": {
    id: "getObject",
    summary: "Get an object with its current plan",
    params: byId,
    response: contract.objectSchema,
  },

  "GET /reconciliations": {
    id: "listReconciliations",
    summary: "List reconciliations",
    query: contract.reconciliationQuerySchema,
    response: pageOf(contract.reconciliationRowSchema),
  },
  "GET /reconciliations/{id}": {
    id: "getReconciliation",
    summary: "Get a reconciliation with its frozen plan and its decisions",
    params: byId,
    response: contract.reconciliationSchema,
  },
  "POST /reconciliations/{id}/approve": {
    id: "approve",
    summary: "Approve the plan with this digest. A recreate or delete needs `confirm`, the object's name",
    ...decision,
  },
  "POST /reconciliations/{id}/reject": { id: "reject", summary: "Reject the plan with this digest", ...decision },
  "POST /reconciliations/{id}/reopen": { id: "reopen", summary: "Make a rejected plan pending again", ...decision },
  "POST /reconciliations/approve": {
    id: "approveBatch",
    summary: "Approve several plans, to be written in dependency order, with an outcome for each",
    ...batch,
  },
  "POST /reconciliations/reject": {
    id: "rejectBatch",
    summary: "Reject several plans, with an outcome for each",
    ...batch,
  },
} as const satisfies Record<`${"GET" | "POST" | "PUT" | "DELETE"} /${string}`, Operation>;

export type Route = keyof typeof OPERATIONS;

type Part = "params" | "query" | "body" | "response";

/** One part of an operation, once its schema has checked it. */
export type Parsed<R extends Route, P extends Part> =
  (typeof OPERATIONS)[R] extends Record<P, infer Schema>
    ? Schema extends "manifests"
      ? Uint8Array
      : Schema extends z.ZodType
        ? z.output<Schema>
        : never
    : undefined;

/** What a caller sends. */
export type Input<R extends Route> = ((typeof OPERATIONS)[R] extends { params: z.ZodType }
  ? { params: Parsed<R, "params"> }
  : unknown) &
  ((typeof OPERATIONS)[R] extends { query: z.ZodType } ? { query?: Partial<Parsed<R, "query">> } : unknown) &
  ((typeof OPERATIONS)[R] extends { body: infer Body }
    ? { body: Body extends z.ZodType ? z.input<Body> : string }
    : unknown);
