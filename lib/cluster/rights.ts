import { Recent } from "../async/sharing";
import { get } from "../manifest/json";
import type { Transport } from "./transport";

export type Rights = "allowed" | "denied" | "unknown";

interface Action {
  verb: string;
  group: string;
  resource: string;
  namespace: string | null;
  name: string | null;
}

export type RightsChecker = (action: Action) => Promise<Rights>;

const DENIED_MS = 5_000;
const EVERYWHERE_MS = 5_000;

/**
 * Asks by SelfSubjectAccessReview whether these credentials may do something. Only denials are remembered: an
 * outdated "allowed" would pass off rights that were just withdrawn as a fault in the manifest.
 */
export function rightsChecker(transport: Transport): RightsChecker {
  const recent = new Recent<Rights>((rights) => (rights === "denied" ? DENIED_MS : 0));
  return (resourceAttributes) => {
    const text = JSON.stringify({
      apiVersion: "authorization.k8s.io/v1",
      kind: "SelfSubjectAccessReview",
      spec: { resourceAttributes },
    });
    return recent.get(text, async () => {
      const path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
      const reply = await transport.send({ method: "POST", path, body: { type: "application/json", text } });
      if (reply.kind === "failure") return reply.code === 403 ? "denied" : "unknown";
      return get(reply.body, "status", "allowed") === true ? "allowed" : "denied";
    });
  };
}

/** For a caller that loses nothing by an outdated "allowed". One answer for the whole cluster serves every namespace. */
export function denialChecker(rightsTo: RightsChecker): (action: Action) => Promise<boolean> {
  const everywhere = new Recent<Rights>(() => EVERYWHERE_MS);
  return async (action) => {
    const anywhere = { ...action, namespace: null };
    if ((await everywhere.get(JSON.stringify(anywhere), () => rightsTo(anywhere))) === "allowed") return false;
    return (await rightsTo(action)) === "denied";
  };
}
