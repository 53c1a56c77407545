import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { dirname } from "node:path";
import { text } from "node:stream/consumers";
import { parseJson, printJson } from "../../lib/manifest/json-text";
import { certificateOf } from "../../lib/sandbox/credentials";
import type { TestCluster } from "./test-cluster";
import { until } from "./until";

export interface WebhookOptions {
  /** Gets the AdmissionRequest. Gives a JSON Patch, a denial, or nothing to admit the object as it is. */
  handle: (request) => object[] | { deny: string } | void | Promise<object[] | { deny: string } | void>;
  type?: "Mutating" | "Validating";
  operations?: string[];
  resources?: string[];
  /** On the shared cluster, give this or `objectSelector`, so that other tests are untouched. */
  namespace?: string;
  objectSelector?: object;
}

/** An admission webhook on loopback. Resolves once the API server calls it; `stop`, once it no longer does. */
export async function startWebhook({ admin, kubeconfig }: TestCluster, options: WebhookOptions) {
  const { handle, type = "Mutating", operations = ["CREATE", "UPDATE"], resources = ["*"], namespace } = options;
  const name = `webhook-${randomUUID()}`;
  // The test control plane's own certificate is valid for 127.0.0.1, which saves making one.
  const certificate = certificateOf(dirname(kubeconfig));
  const [cert, key] = [certificate, certificate.replace(/crt$/, "key")].map((file) => readFileSync(file));

  const server = createServer({ cert, key }, async (incoming, outgoing) => {
    const { request, ...review } = parseJson(await text(incoming));
    const outcome = incoming.url.startsWith("/canary") ? { deny: name } : await handle(request);
    outgoing.setHeader("content-type", "application/json");
    outgoing.end(printJson({ ...review, response: { uid: request.uid, ...responseTo(outcome) } }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const hook = (path: string, rule: object, selectors: object) => ({
    name: `${path}.driftgate.test`,
    clientConfig: { url: `https://127.0.0.1:${server.address().port}/${path}`, caBundle: cert.toString("base64") },
    rules: [{ apiGroups: ["*"], apiVersions: ["*"], ...rule }],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    timeoutSeconds: 30,
    ...selectors,
  });
  const namespaceSelector = { matchLabels: namespace ? { "kubernetes.io/metadata.name": namespace } : {} };
  const labels = { [name]: "canary" };
  const configuration = await admin.create({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: `${type}WebhookConfiguration`,
    metadata: { name },
    // A configuration takes effect as a whole, so the canary tells when, and `handle` never sees the asking.
    webhooks: [
      hook(
        "canary",
        { operations: ["CREATE"], resources: ["configmaps"] },
        { objectSelector: { matchLabels: labels } },
      ),
      hook(
        "main",
        { operations, resources, scope: namespace ? "Namespaced" : "*" },
        { namespaceSelector, objectSelector: options.objectSelector ?? {} },
      ),
    ],
  });
  const isLive = () =>
    admin.send("POST", "/api/v1/namespaces/default/configmaps?dryRun=All", { metadata: { name, labels } }).then(
      () => false,
      (error) => error.message.includes(`denied the request: ${name}`) || Promise.reject(error),
    );
  await until("the webhook to be called", isLive);

  return {
    async stop() {
      await admin.delete(configuration);
      await until("the webhook to be forgotten", async () => !(await isLive()));
      server.close().closeAllConnections();
    },
  };
}

function responseTo(outcome) {
  if (outcome?.deny !== undefined) return { allowed: false, status: { code: 403, message: outcome.deny } };
  if (!outcome?.length) return { allowed: true };
  return { allowed: true, patchType: "JSONPatch", patch: Buffer.from(printJson(outcome)).toString("base64") };
}
