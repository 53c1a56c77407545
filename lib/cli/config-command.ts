import type { Command } from "commander";
import { loadConfig } from "../config/load";
import { configJsonSchema } from "../config/schema";
import { print } from "./terminal";

export function addConfigCommand(program: Command): void {
  const config = program.command("config").description("Work with driftgate.yaml");
  config
    .command("check")
    .description("Check a file without starting anything")
    .argument("[file]", "the configuration", "driftgate.yaml")
    .action(async (file: string) => {
      await loadConfig(file);
      await print(`${file} is valid.\n`);
    });
  config
    .command("schema")
    .description("Print its JSON Schema, for editors")
    .action(() => print(`${JSON.stringify(configJsonSchema(), null, 2)}\n`));
}
