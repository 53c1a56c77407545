import { readFile } from "node:fs/promises";
import type { Logger } from "pino";
import type { GateListenerSettings } from "../config/schema";
import type { Admission } from "../gate/admission-review";
import { followCertificate, generateCertificate, readCertificate } from "../gate/certificates";
import { createListener, type GateListener } from "../gate/listener";
import { gateSecret, pathOf } from "../gate/webhook-configuration";
import type { Store } from "../store/store";
import { listen } from "./listen";

const POD_NAMESPACE = "/var/run/secrets/kubernetes.io/serviceaccount/namespace";
const FLAGS = { host: "--gate-host", port: "--gate-port" };

/** Undefined if no port is set, which is the default. */
export async function openGateListener(
  settings: GateListenerSettings,
  { store, admission, log }: { store: Store; admission: Admission; log: Logger },
): Promise<GateListener | undefined> {
  const { gateHost: host = "127.0.0.1", gatePort: port, gateUrl, gateService, gateCertDir } = settings;
  if (port === undefined) return undefined;
  const service = gateService === undefined ? undefined : serviceOf(gateService);
  const hosts = [
    ["0.0.0.0", "::"].includes(host) ? "127.0.0.1" : host,
    ...(gateUrl === undefined ? [] : [new URL(gateUrl).hostname.replace(/^\[|\]$/g, "")]),
    ...(service ? [`${service.name}.${service.namespace}.svc`] : []),
  ];
  const secret = await gateSecret(store, settings.gateSecret);
  let certificate = await (gateCertDir === undefined
    ? generateCertificate(store, [...new Set(hosts)])
    : readCertificate(gateCertDir));

  let serve = (): void => undefined;
  const serving = new Promise<void>((resolve) => (serve = resolve));
  const admit: Admission["admit"] = (...call) => serving.then(() => admission.admit(...call));
  const listener = createListener(certificate, { secret, admission: { admit }, log });
  const own = `https://${(await listen(listener.server, { host, port }, FLAGS)).host}`;
  log.info({ url: own }, "The gate is listening");
  const stopFollowing =
    gateCertDir === undefined
      ? undefined
      : followCertificate(gateCertDir, certificate, (next) => listener.serveCertificate((certificate = next)), log);

  return {
    url: gateUrl ?? (service ? undefined : own),
    service,
    ownNamespace: service?.namespace ?? (await readFile(POD_NAMESPACE, "utf8").catch(() => undefined))?.trim(),
    metrics: listener.metrics,
    pathOf: (source) => pathOf(source, secret),
    authority: () => certificate.authority,
    serve,
    close() {
      stopFollowing?.();
      return listener.close();
    },
  };
}

function serviceOf(text: string): GateListener["service"] {
  const [namespace = "", name = "", port = "443"] = text.split(/[/:]/);
  return { namespace, name, port: Number(port) };
}
