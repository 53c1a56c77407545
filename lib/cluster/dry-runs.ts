import { groupOf } from "../manifest/identity";
import { get, textAt } from "../manifest/json";
import type { Catalog } from "./catalog";
import { Recent } from "./recent";
import type { Kind } from "./resource";
import type { Transport } from "./transport";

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
export type DryRunCheck = (kind: Kind) => Promise<string | null>;

/**
 * An aggregated API is a program of its own, and some store what they are only asked to try. The APIService tells one
 * from a CRD. Credentials that may not read that can still read the schema.
 */
export function dryRunCheck(transport: Transport, catalog: Catalog): DryRunCheck {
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
