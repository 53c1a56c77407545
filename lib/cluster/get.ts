import type { ObjectRef } from "../manifest/identity";
import { textAt } from "../manifest/json";
import type { Read } from "./cluster";
import { isKubeObject } from "./list";
import { failure, type Failure } from "./reply";
import { hasImpossibleName, pathOf, whyOutOfScope, type Resource } from "./resource";
import type { Transport } from "./transport";

const NO_SUCH_PATH = "the server could not find the requested resource";

/** What can be said of an object without asking, where no request could name it. */
export function readUnaddressable(resource: Resource, ref: ObjectRef): Read | null {
  const message = whyOutOfScope(resource, ref);
  if (message !== null) return { kind: "failed", message };
  return hasImpossibleName(ref) ? { kind: "missing" } : null;
}

/** A failure with the code 404 is about the path: its version is no longer served, or a proxy has lost its way. */
export async function getObject(
  transport: Transport,
  resource: Resource,
  ref: ObjectRef,
): Promise<Exclude<Read, { kind: "failed" }> | Failure> {
  const known = readUnaddressable(resource, ref);
  if (known) return known.kind === "failed" ? failure(known.message) : known;
  const reply = await transport.send({ path: pathOf(resource, ref) });
  if (reply.kind === "failure") return reply.code === 404 && isAboutObject(reply) ? { kind: "missing" } : reply;
  return isKubeObject(reply.body)
    ? { kind: "found", object: reply.body }
    : failure(`The answer to a read of ${resource.plural} is not an object.`);
}

function isAboutObject({ status, message }: Failure): boolean {
  return status !== null && (Boolean(textAt(status, "details", "name")) || message !== NO_SUCH_PATH);
}
