import { z } from "zod";
import * as contract from "../../model/records";
import type { Section } from "./operation";

/** Field managers that no table knows. */
export const WRITERS = {
  "GET /writers": {
    id: "listWriters",
    role: "viewer",
    summary: "List the unknown field managers that have added to a settled object, and those that are marked",
    query: contract.writerQuerySchema,
    response: contract.writerListSchema,
  },
  "PUT /writers/{manager}": {
    id: "markWriter",
    role: "admin",
    summary: "Mark a field manager as expected, or as a person. It needs the admin role with no limit",
    params: z.object({ manager: contract.managerSchema }),
    body: contract.writerMarkSchema,
    response: contract.writerSchema,
  },
} as const satisfies Section;
