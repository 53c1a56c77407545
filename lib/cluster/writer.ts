import { describeRef, groupOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { printJson } from "../manifest/json-text";
import type { PatchOperation } from "../plan/plan";
import type { Answer } from "../plan/question";
import { answerOf, unavailable, type Verb } from "./answer";
import { whyUnserved, type Catalog } from "./catalog";
import type { Preconditions, WriteOptions } from "./cluster";
import { dryRunCheck, type DryRunCheck } from "./dry-runs";
import { hasImpossibleName, pathOf, whyOutOfScope } from "./resource";
import type { RightsChecker } from "./rights";
import type { Transport } from "./transport";

const METHODS = { create: "POST", patch: "PATCH", delete: "DELETE" } as const;
const WRITE_QUERY = { fieldManager: "driftgate", fieldValidation: "Strict" };

/** Turns writes and their dry runs into requests, and the responses into answers. */
export class Writer {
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
