import * as contract from "../../model/records";
import type { Section } from "./operation";

/** Pasted objects. */
export const COMPARE = {
  "POST /compare": {
    id: "compare",
    role: "viewer",
    summary: "Plan pasted objects without a cluster. Nothing is stored or logged",
    body: contract.compareSchema,
    maxBodyBytes: contract.MAX_COMPARED_BYTES,
    response: contract.compareResultSchema,
  },
} as const satisfies Section;
