import type { ClusterLink } from "../cluster/cluster";
import { webhookConfiguration, type Endpoint } from "../gate/webhook-configuration";
import { ApiError } from "../model/error";
import type { GateManifest, GateManifestQuery, Source } from "../model/records";
import type { GateListener } from "../gate/listener";

const OFF = "The gate's listener is off, so no write reaches this gate. Start Driftgate with --gate-port.";

/** A gate that can hear nothing would otherwise look like one at which nothing has happened. */
export function withListenerState(source: Source, listener: GateListener | undefined): Source {
  return source.type === "gate" && !listener ? { ...source, lastError: OFF } : source;
}

/** The webhook configuration that sends a gate's writes to this server. */
export async function gateManifest(
  source: Source,
  { by, injectCaFrom }: GateManifestQuery,
  { listener, clusters }: { listener: GateListener | undefined; clusters: ClusterLink[] },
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
