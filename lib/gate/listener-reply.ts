import type { IncomingMessage } from "node:http";
import type { Logger } from "pino";
import { z } from "zod";
import { MIB } from "../api/operations";
import { parseJson, printJson } from "../manifest/json-text";
import { admissionRequestSchema, type Admission, type AdmissionRequest } from "./admission-review";
import type { Outcome } from "./listener-metrics";
import { sourceAt } from "./path-secret";

/** A review holds two objects, each of up to 3 MiB as the API server received it, and longer once it is escaped. */
export const MAX_REVIEW_BYTES = 16 * MIB;

const ENVELOPE = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview" } as const;
const reviewSchema = z.object({
  apiVersion: z.literal(ENVELOPE.apiVersion),
  kind: z.literal(ENVELOPE.kind),
  request: admissionRequestSchema,
});

export interface Reply {
  outcome: Outcome;
  status: number;
  body: string;
}

export interface ReplyParts {
  secret: string;
  admission: Admission;
  log: Logger;
}

/**
 * Only a verdict is a 200. The API server leaves any other answer to the failure policy, where a refusal would overrule
 * it. Nothing here logs or echoes the path, which holds the secret, or the body, which may hold a Secret.
 */
export async function replyTo(call: IncomingMessage, { secret, admission, log }: ReplyParts): Promise<Reply> {
  const source = sourceAt(call.url?.split("?")[0] ?? "", secret);
  if (source === null)
    return failure("unauthenticated", 404, "No gate has this path. Apply `driftgate gate manifest` again.");
  if (call.method !== "POST") return failure("malformed", 405, "A gate takes POST.");
  const text = await readBounded(call);
  if (text === null) return failure("malformed", 413, `A review is limited to ${MAX_REVIEW_BYTES / MIB} MiB.`);
  const request = requestIn(text);
  if (!request) return failure("malformed", 400, `The body must be an ${ENVELOPE.kind} of ${ENVELOPE.apiVersion}.`);

  try {
    const { allowed, warnings, code = 403, ...refusal } = await admission.admit(source, request);
    const response = { uid: request.uid, allowed, status: allowed ? undefined : { code, ...refusal }, warnings };
    return { outcome: allowed ? "admitted" : "refused", status: 200, body: printJson({ ...ENVELOPE, response }) };
  } catch (err) {
    log.error({ err, source }, "The gate could not decide");
    return failure("failed", 500, `Driftgate's gate ${source} could not decide. Its log says why.`);
  }
}

/** As a Status, whose message the API server passes on to the requester. */
function failure(outcome: Outcome, code: number, message: string): Reply {
  const body = printJson({ apiVersion: "v1", kind: "Status", status: "Failure", code, message });
  return { outcome, status: code, body };
}

/** Null if it is too long. The rest is then read and dropped, so that the caller gets to hear the answer. */
async function readBounded(call: IncomingMessage): Promise<string | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of call as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= MAX_REVIEW_BYTES) chunks.push(chunk);
  }
  return size > MAX_REVIEW_BYTES ? null : Buffer.concat(chunks).toString();
}

function requestIn(text: string): AdmissionRequest | undefined {
  try {
    return reviewSchema.parse(parseJson(text)).request;
  } catch {
    return undefined;
  }
}
