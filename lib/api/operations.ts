import type { z } from "zod";
import { ACCESS } from "./contracts/access";
import { COMPARE } from "./contracts/compare";
import { OVERSIGHT } from "./contracts/oversight";
import { PULL_REQUESTS } from "./contracts/pull-requests";
import { REVIEW } from "./contracts/review";
import { RULES } from "./contracts/rules";
import { SHARES } from "./contracts/shares";
import { SOURCES } from "./contracts/sources";
import { STATUS } from "./contracts/status";
import { STEPS } from "./contracts/steps";
import { WRITERS } from "./contracts/writers";

/** Every call under /api/v1. */
export const OPERATIONS = {
  ...ACCESS,
  ...STATUS,
  ...SOURCES,
  ...PULL_REQUESTS,
  ...RULES,
  ...REVIEW,
  ...STEPS,
  ...OVERSIGHT,
  ...WRITERS,
  ...COMPARE,
  ...SHARES,
};

export type Route = keyof typeof OPERATIONS;

export const ROUTES = Object.keys(OPERATIONS) as Route[];

type Part = "params" | "query" | "body" | "response";

/** One part of an operation, once its schema has checked it. */
export type Parsed<R extends Route, P extends Part> =
  (typeof OPERATIONS)[R] extends Record<P, infer Schema>
    ? Schema extends "bytes"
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
