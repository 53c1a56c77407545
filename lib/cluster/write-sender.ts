import { Recent } from "../async/sharing";
import { describeRef, groupOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { get, listAt, textAt } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import type { PatchOperation } from "../manifest/patch";
import { amountOf } from "../manifest/quantity";
import type { Answer, Doubt, Refusal } from "../plan/types";
import { whyUnserved, type Catalog } from "./catalog";
import type { Preconditions, WriteOptions } from "./cluster";
import type { Failure } from "./reply";
import { hasImpossibleName, pathOf, whyOutOfScope, type Kind } from "./resource";
import type { Rights, RightsChecker } from "./rights";
import type { Transport } from "./transport";

const METHODS = { create: "POST", patch: "PATCH", delete: "DELETE" } as const;
const WRITE_QUERY = { fieldManager: "driftgate", fieldValidation: "Strict" };

/** Turns writes and their dry runs into requests, and the responses into answers. */
export class WriteSender {
  private readonly whyNoDryRun: DryRunCheck;

  constructor(
    private readonly transport: Transport,
    private readonly catalog: Catalog,
    private readonly rightsTo: RightsChecker,
  ) {
    this.whyNoDryRun = dryRunCheck(transport, catalog);
  }

  create(object: KubeObject, options: WriteOptions): Promise<Answer> {
    return this.send("create", refOf(object), { type: "application/json", text: printJson(object) }, options);
  }

  patch(ref: ObjectRef, patch: readonly PatchOperation[], options: WriteOptions): Promise<Answer> {
    return this.send(
      "patch",
      ref,
      { type: "application/json-patch+json", text: escapeAsGo(printJson(patch)) },
      options,
    );
  }

  delete(ref: ObjectRef, preconditions: Preconditions, options: WriteOptions): Promise<Answer> {
    // A delete that has a body takes its options from there alone, and would ignore `dryRun` in the query.
    const dryRun = options.dryRun ? ["All"] : undefined;
    const text = printJson({
      apiVersion: "v1",
      kind: "DeleteOptions",
      propagationPolicy: "Background",
      preconditions,
      dryRun,
    });
    return this.send("delete", ref, { type: "application/json", text }, options);
  }

  private async send(
    verb: Verb,
    ref: ObjectRef,
    body: { type: string; text: string },
    { dryRun }: WriteOptions,
  ): Promise<Answer> {
    const located = await this.catalog.locate(ref);
    if (located.kind === "failed") return unavailable("outage", located.message);
    if (located.kind === "unserved") return unavailable("prerequisite", whyUnserved(ref, located.alternatives));

    const { resource } = located;
    const target = { namespace: ref.namespace, name: verb === "create" ? null : ref.name };
    const message = hasImpossibleName(target)
      ? `${describeRef(ref)} cannot exist: a name or namespace may not be "." or "..", nor hold "/" or "%".`
      : whyOutOfScope(resource, ref);
    if (message !== null) return { kind: "refused", code: 400, reason: "BadRequest", message, causes: [] };
    const unsafe = dryRun ? await this.whyNoDryRun(resource) : null;
    if (unsafe !== null) return unavailable("aggregated", unsafe);

    const path = pathOf(resource, target, { ...(verb !== "delete" && WRITE_QUERY), ...(dryRun && { dryRun: "All" }) });
    const reply = await this.transport.send({ method: METHODS[verb], path, body, writes: !dryRun });
    if (reply.kind === "failure") {
      const action = { verb, group: groupOf(ref.apiVersion), resource: resource.plural, ...target };
      return answerOf(reply, verb, () => this.rightsTo(action));
    }
    return {
      kind: "accepted",
      object: verb === "delete" ? null : (reply.body as KubeObject),
      warnings: reply.warnings,
    };
  }
}

/** A `test` operation compares raw text with Go's encoding of the object, which escapes these characters. */
function escapeAsGo(json: string): string {
  return json.replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

type Verb = "create" | "patch" | "delete";

// The API server gives none of these a code or reason of its own, so its words are all there is to go by.
const DENIED_BY_WEBHOOK = /^admission webhook "[^"]*" denied the request/;
const NO_DRY_RUN = /^admission webhook "[^"]*" does not support dry run/;
const ESCALATION = /is attempting to grant RBAC permissions not currently held/;
const BAD_INPUT =
  /cannot unmarshal|strconv\.Parse|resourceVersion should not be set|duplicate nodePort|request is too large|send message larger than max/;
const WEBHOOK_DOWN = /failed calling webhook|conversion webhook for/;
const OVER_QUOTA = /exceeded quota(?:: .*requested: (\S+), used: \S+, limited: (\S+))?/;
/** A patch that does not decode is refused with the whole patched object quoted. */
const QUOTED_OBJECT = /^Invalid value: "(?:[^"\\]|\\.)*": /;

function unavailable(cause: Doubt["cause"], message: string): Answer {
  return { kind: "unavailable", doubt: { cause, message } };
}

/** Tells a verdict on the request, which is `refused`, from the lack of one. `rights` is asked only about a 403. */
export async function answerOf(failure: Failure, verb: Verb, rights: () => Promise<Rights>): Promise<Answer> {
  const { code, message, status } = failure;
  if (code === null) return unavailable("outage", message);
  if (DENIED_BY_WEBHOOK.test(message)) return refusalOf(failure, code);
  if (NO_DRY_RUN.test(message)) return unavailable("outage", message);

  // A missing object is named in the details. A missing kind is not, and a create can only miss what it depends on.
  if (code === 404 && (verb === "create" || !textAt(status, "details", "name"))) {
    return unavailable("prerequisite", status ? message : "The cluster does not serve this kind.");
  }
  if (code === 413 || (code === 500 && BAD_INPUT.test(message) && !WEBHOOK_DOWN.test(message))) {
    return refusalOf(failure, code);
  }
  if (status === null || code >= 500 || code === 408 || code === 429) return unavailable("outage", message);

  if (code === 403) {
    const held = ESCALATION.test(message) ? "denied" : await rights();
    if (held === "denied") return unavailable("forbidden", message);
    if (held === "unknown")
      return unavailable("outage", `${message} (Whether rights are missing could not be checked.)`);
  }
  return refusalOf(failure, code);
}

function refusalOf({ status, message }: Failure, code: number): Refusal {
  const causes = listAt(status, "details", "causes").map((cause) => {
    const field = textAt(cause, "field");
    const words = textAt(cause, "message") ?? "";
    return { ...(field && { field }), message: field === "patch" ? words.replace(QUOTED_OBJECT, "") : words };
  });
  const quota = quotaIn(message);
  return { kind: "refused", code, reason: textAt(status, "reason") ?? "", message, causes, ...(quota && { quota }) };
}

function quotaIn(message: string): Refusal["quota"] {
  const [exceeded, requested, limited] = OVER_QUOTA.exec(message) ?? [];
  if (!exceeded) return undefined;
  if (!requested || !limited) return "exceeded";
  const amounts = (list: string): bigint[] => list.split(",").map((pair) => amountOf(pair.split("=")[1]) ?? 0n);
  const limits = amounts(limited);
  return amounts(requested).every((amount, index) => amount <= (limits[index] ?? 0n)) ? "in-use" : "exceeded";
}

const OPT_IN = "driftgate.io/dry-run";
const REMEMBERED_MS = 10_000;
/** The API server gives this title to the schemas that it makes of CRDs. */
const CRD_SCHEMAS = "Kubernetes CRD Swagger";
const BUILT_IN_GROUPS = new Set([
  ...["", "apps", "autoscaling", "batch", "policy"],
  ...[
    ...["admissionregistration", "apiextensions", "apiregistration", "authentication", "authorization", "certificates"],
    ...["coordination", "discovery", "events", "flowcontrol.apiserver", "networking", "node", "rbac.authorization"],
    ...["resource", "scheduling", "storage"],
  ].map((name) => `${name}.k8s.io`),
]);

/** Says why a kind must get no dry run, or gives null. */
type DryRunCheck = (kind: Kind) => Promise<string | null>;

/**
 * An aggregated API is a program of its own, and some store what they are only asked to try. The APIService tells one
 * from a CRD. Credentials that may not read that can still read the schema.
 */
function dryRunCheck(transport: Transport, catalog: Catalog): DryRunCheck {
  const recent = new Recent<boolean | null>(() => REMEMBERED_MS);

  async function isTrusted(service: string): Promise<boolean | null> {
    const path = `/apis/apiregistration.k8s.io/v1/apiservices/${encodeURIComponent(service)}`;
    const reply = await transport.send({ path });
    if (reply.kind === "failure") return null;
    return !get(reply.body, "spec", "service") || textAt(reply.body, "metadata", "annotations", OPT_IN) === "true";
  }

  async function hasCrdSchema(kind: Kind): Promise<boolean> {
    const resolution = await catalog.resolve(kind);
    return resolution.kind === "served" && textAt(resolution.openApi, "info", "title") === CRD_SCHEMAS;
  }

  return async (kind) => {
    const group = groupOf(kind.apiVersion);
    if (BUILT_IN_GROUPS.has(group)) return null;
    const service = `${kind.apiVersion.slice(group.length + 1)}.${group}`;
    // An API that has passed from a CRD to a server of its own has another schema.
    const trusted = await recent.get(`${service} ${catalog.editionOf(kind)}`, () => isTrusted(service));
    if (trusted === true || (trusted === null && (await hasCrdSchema(kind)))) return null;
    return (
      `${kind.apiVersion} ${trusted === null ? "may be" : "is"} an aggregated API, and some of those store a dry run. ` +
      `If this one does not, annotate the APIService ${service} with ${OPT_IN}: "true", and let Driftgate read it.`
    );
  };
}
