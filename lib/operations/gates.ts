import { outdatedIn } from "../gate/installed";
import type { GateListener } from "../gate/listener";
import { webhookConfiguration, type Endpoint } from "../gate/webhook-configuration";
import type { JsonObject } from "../manifest/json";
import { ApiError, isApiError } from "../model/error";
import type { GateManifest, GateManifestQuery, GateStatus, Source } from "../model/records";
import { listOf } from "../text/wording";
import type { Services } from "./handler";

type Reach = Pick<Services, "listener" | "clusters">;

const CONFIGURATIONS = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
const OFF = "The gate's listener is off, so no write reaches this gate. Start Driftgate with --gate-port.";

/** A gate that can hear nothing would otherwise look like one at which nothing has happened. */
export function withListenerState(source: Source, listener: GateListener | undefined): Source {
  return source.type === "gate" && !listener ? { ...source, lastError: OFF } : source;
}

/** The webhook configuration that sends a gate's writes to this server. */
export async function gateManifest(
  source: Source,
  { by, injectCaFrom }: GateManifestQuery,
  { listener, clusters }: Reach,
): Promise<GateManifest> {
  if (source.type !== "gate") refuse(`${source.name} is a ${source.type} source, not a gate.`);
  if (!listener) refuse(OFF);
  const own = source.namespaces.find((namespace) => namespace === listener.ownNamespace);
  if (own) refuse(`Driftgate runs in ${own}, and a gate there could keep it from starting. Take that namespace out.`);
  const at = placeOf(listener, by);

  const link = clusters.find(({ name }) => name === source.cluster);
  if (!link) refuse(`The cluster "${source.cluster}" is not in this server's configuration.`);
  const served = await link.discover();
  if (served.kind === "failure") throw new ApiError("unavailable", `Discovery failed. ${served.message}`);

  const authority = listener.authority();
  const trust = injectCaFrom ? { injectFrom: injectCaFrom } : authority === null ? null : { authority };
  return webhookConfiguration(source, [...served.resources.values()], {
    at,
    path: listener.pathOf(source.name),
    trust,
  });
}

function placeOf({ url, service }: GateListener, by: GateManifestQuery["by"]): Endpoint["at"] {
  if (by !== "service" && url !== undefined) return { url };
  if (by !== "url" && service) return { service };
  refuse(`Start Driftgate with --gate-${by ?? "url"}, to say where the API server reaches it.`);
}

function refuse(reason: string): never {
  throw new ApiError("invalid-request", reason);
}

/** Whether the gate's cluster has the webhook configuration that its settings ask for. */
export async function gateStatus(source: Source, reach: Reach): Promise<GateStatus> {
  if (source.type !== "gate") refuse(`${source.name} is a ${source.type} source, not a gate.`);
  let wanted: GateManifest;
  try {
    wanted = await gateManifest(source, {}, reach);
  } catch (error) {
    if (!isApiError(error)) throw error;
    return { state: "unknown", message: error.message };
  }
  const link = reach.clusters.find(({ name }) => name === source.cluster);
  const reply = await link?.get(`${CONFIGURATIONS}/driftgate-${source.name}`);
  if (reply?.kind !== "success") {
    return reply?.code === 404
      ? { state: "missing", message: "Its cluster has no webhook configuration for it, so every write passes." }
      : { state: "unknown", message: `Its webhook configuration cannot be read. ${reply?.message ?? ""}` };
  }
  const outdated = listOf(outdatedIn(reply.body, wanted as JsonObject));
  return outdated
    ? { state: "outdated", message: `It has the earlier ${outdated}, so writes may pass that this gate should see.` }
    : { state: "current", message: "Its cluster has its webhook configuration." };
}
