import { Recent } from "../async/sharing";
import { describeRef, groupOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { get, textAt } from "../manifest/json";
import { printJson } from "../manifest/json-text";
import type { PatchOperation } from "../manifest/patch";
import type { Answer } from "../plan/types";
import { answerOf, unavailable, type Verb } from "./answer";
import { whyUnserved, type Catalog } from "./catalog";
import type { Preconditions, WriteOptions } from "./cluster";
import { hasImpossibleName, pathOf, whyOutOfScope, type Kind } from "./resource";
import type { RightsChecker } from "./rights";
import type { Transport } from "./transport";

const METHODS = { create: "POST", patch: "PATCH", delete: "DELETE" } as const;
const WRITE_QUERY = { fieldManager: "driftgate", fieldValidation: "Strict" };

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
