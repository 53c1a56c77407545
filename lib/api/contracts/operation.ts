import { z } from "zod";
import { sourceNameSchema, type Page } from "../../model/records";
import type { Requirement } from "../../model/requirement";

/**
 * The contract of one call under /api/v1. Routing, validation, the OpenAPI document and the types of the client and
 * the facade all come from it. To add a call, give it a row in its subject's file here, and a handler in
 * the file of the same name in lib/operations.
 */
export interface Operation {
  /** Its name in the facade, in lib/operations and in the OpenAPI document. */
  id: string;
  summary: string;
  /** What the caller must hold somewhere. Its handler's `check` says where. `anyone` needs no credentials. */
  role: Requirement | "anyone";
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** `bytes` are passed on as they came, whatever their content type. */
  body?: z.ZodType | "bytes";
  mayLackBody?: true;
  /** 1 MiB unless given. */
  maxBodyBytes?: number;
  /** `events` is a stream of `change` events, and `file` a download. Without a response, the answer is a 204. */
  response?: z.ZodType | "events" | "file";
}

export type Section = Record<`${"GET" | "POST" | "PUT" | "DELETE"} /${string}`, Operation>;

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

export const byName = z.object({ name: sourceNameSchema });
export const byId = z.object({ id: z.string() });
