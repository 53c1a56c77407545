import { Option, type Command } from "commander";
import type { GateManifestQuery } from "../api/contract";
import type { JsonObject } from "../manifest/json";
import { printYaml } from "../manifest/yaml";
import { clientOf } from "./server-client";
import { parseSourceName, setting } from "./settings";
import { print } from "./terminal";

const HELP = `
Set DRIFTGATE_TOKEN to an admin's token. The output holds the gate's secret path, so keep it out of git.

Turn a gate on:     driftgate gate manifest SOURCE | kubectl apply -f -
Remove every gate:  kubectl delete validatingwebhookconfigurations -l driftgate.io/gate`;

export function addGateCommand(program: Command): void {
  program
    .command("gate")
    .description("Put other controllers' writes under review")
    .command("manifest")
    .description("Print the webhook configuration that sends a gate source's writes to a server")
    .argument("<source>", "gate source", parseSourceName)
    .addOption(setting("--server <url>", "where Driftgate runs").makeOptionMandatory())
    .addOption(
      new Option("--by <way>", "if the server has both --gate-url and --gate-service").choices(["url", "service"]),
    )
    .option("--inject-ca-from <namespace/name>", "cert-manager Certificate whose authority cert-manager fills in")
    .addHelpText("after", HELP)
    .action(async (name: string, { server, ...query }: GateManifestQuery & { server: string }) => {
      const client = clientOf(server, "an admin's token");
      const manifest = await client("GET /sources/{name}/gate-manifest", { params: { name }, query });
      await print(printYaml(manifest as JsonObject));
    });
}
