import { randomUUID } from "node:crypto";
import { open } from "node:fs/promises";
import { text } from "node:stream/consumers";
import type { Admin } from "./admin";
import { until } from "./until";

export interface AuditedRequest {
  user: string;
  verb: string;
  uri: string;
  dryRun: boolean;
  /** A patch of `managedFields` and nothing else. */
  handsBack: boolean;
  /** The HTTP status of the answer. */
  code: number;
  resource?: string;
  subresource?: string;
  namespace?: string;
  name?: string;
}

/** Matches on every property given. Without `user`, it matches all but the admin, whom tests act as, and controllers. */
export type AuditFilter = Partial<Omit<AuditedRequest, "user"> & { user: string | RegExp }>;

const BYSTANDERS = /^admin$|^system:serviceaccount:kube-system:/;
const WRITE_VERBS = ["create", "update", "patch", "delete", "deletecollection"];

export function isHandBack(patch) {
  const changes = patch.filter(({ op }) => op !== "test");
  return changes.length > 0 && changes.every(({ path }) => path.startsWith("/metadata/managedFields/"));
}

export function auditLog(file: string, admin: Admin) {
  const seen: AuditedRequest[] = [];
  let offset = 0;
  let reading = Promise.resolve();

  async function readOn() {
    const fresh = await text((await open(file)).createReadStream({ start: offset }));
    const whole = fresh.slice(0, fresh.lastIndexOf("\n") + 1);
    offset += Buffer.byteLength(whole);
    for (const line of whole.split("\n").filter(Boolean)) {
      const { stage, user, verb, requestURI: uri, objectRef = {}, requestObject, responseStatus } = JSON.parse(line);
      // A watch counts when it opens, anything else when it is answered.
      if (stage !== (verb === "watch" ? "ResponseStarted" : "ResponseComplete")) continue;
      const { resource, subresource, namespace, name } = objectRef;
      const dryRun = /[?&]dryRun=/.test(uri) || requestObject?.dryRun !== undefined;
      seen.push({
        user: user.username,
        verb,
        uri,
        dryRun,
        handsBack: Array.isArray(requestObject) && isHandBack(requestObject),
        code: responseStatus?.code,
        resource,
        subresource,
        namespace,
        name,
      });
    }
  }

  /** The matching requests so far, oldest first. */
  async function requests(filter: AuditFilter = {}): Promise<AuditedRequest[]> {
    // The log trails the answers, so a request of our own marks how far it must be read.
    const marker = `/version?marker=${randomUUID()}`;
    await admin.send("GET", marker);
    await until("the audit log", async () => {
      await (reading = reading.then(readOn));
      return seen.findLast(({ uri }) => uri === marker);
    });
    return seen.filter(
      (request) =>
        (filter.user !== undefined || !BYSTANDERS.test(request.user)) &&
        Object.entries(filter).every(([key, value]) =>
          value instanceof RegExp ? value.test(request[key]) : request[key] === value,
        ),
    );
  }

  /**
   * The real writes so far, refused ones included: no dry runs, no access reviews, and not their Events. The patches that
   * hand fields back change no value, and are listed only if the filter asks for them.
   */
  async function writes(filter: AuditFilter = {}): Promise<AuditedRequest[]> {
    const real = await requests({ handsBack: false, ...filter, dryRun: false });
    return real.filter(
      ({ verb, resource }) => WRITE_VERBS.includes(verb) && resource !== "events" && !resource?.endsWith("reviews"),
    );
  }

  return { requests, writes };
}
