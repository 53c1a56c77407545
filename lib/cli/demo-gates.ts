import { isApiError } from "../api/error";
import type { Facade } from "../api/facade";
import { ADMIN } from "../auth/auth";
import { GATE_LABEL } from "../gate/webhook-configuration";
import { listAt, textAt } from "../manifest/json";
import { parseJson, printJson } from "../manifest/json-text";
import type { Kubectl } from "../sandbox/kubectl";

const KIND = "validatingwebhookconfigurations";

/** The listener has another port at each start. This points the cluster's gates at it, and removes those that are gone. */
export async function reconnectGates(facade: Facade, kubectl: Kubectl): Promise<void> {
  const installed = parseJson(await kubectl(["get", KIND, `--selector=${GATE_LABEL}`, "--output=json"]));
  for (const configuration of listAt(installed, "items")) {
    const source = textAt(configuration, "metadata", "labels", GATE_LABEL) ?? "";
    try {
      await kubectl(["apply", "--filename=-"], printJson(await facade.gateManifest(ADMIN, source, {})));
    } catch (error) {
      if (!isApiError(error) || error.problem.code === "unavailable") throw error;
      console.log(`Removing the webhook configuration of the gate ${source}: ${error.message}`);
      await kubectl(["delete", KIND, `--selector=${GATE_LABEL}=${source}`]);
    }
  }
}
