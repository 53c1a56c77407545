import { join } from "node:path";
import type { Command } from "commander";
import { loadConfig } from "../config/load";
import { NO_CONFIG } from "../config/schema";
import { dataFolder } from "../sandbox/user-folders";
import { parseText, setting } from "./settings";

export function addBackupCommands(program: Command): void {
  storeCommand(program, "backup", "Copy the SQLite database, without its key, while the server runs")
    .argument("<file>", "a new file, or - for stdout", parseText)
    .action(async (file: string, _: unknown, command: Command) => {
      const { dataDir } = await folderOf(command, "pg_dump");
      const { backUp, backUpToStream } = await import("../upkeep/backup");
      if (file === "-") return backUpToStream(dataDir, process.stdout);
      await backUp(dataDir, file);
      console.log(`Backed ${dataDir} up to ${file}. It is of no use without the key, which you must keep apart.`);
    });

  storeCommand(program, "restore", "Make a backup the database of a data folder that has none")
    .argument("<file>", "what `driftgate backup` wrote, or - for stdin", parseText)
    .action(async (file: string, _: unknown, command: Command) => {
      const destination = await folderOf(command, "pg_restore");
      const voided = await (await import("../upkeep/backup")).restore(file, destination);
      console.log(`Restored into ${destination.dataDir}.\n${aftermath(voided)}`);
    });

  storeCommand(
    program,
    "after-restore",
    "Void approvals and suspend tokens in data that a snapshot has put back",
  ).action(async (_: unknown, command: Command) => {
    console.log(aftermath(await (await import("../upkeep/backup")).finishRestore(await storeOf(command))));
  });
}

function aftermath(voided: number): string {
  return (
    `Approved changes that are pending again: ${voided}. Everyone is signed out.\n` +
    "Tokens and share links are suspended. An admin enables those that are still wanted, on their pages."
  );
}

function storeCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addOption(setting("--config <file>", "the server's driftgate.yaml").argParser(parseText))
    .addOption(setting("--data-dir <folder>", "the server's data folder (default: as for serve)").argParser(parseText));
}

interface Location {
  dataDir: string;
  secretKey?: string;
  databaseUrl?: string;
}

/** The data folder may still hold an old SQLite database, whose copy would pass for a backup. */
async function folderOf(command: Command, instead: string): Promise<Location> {
  const location = await storeOf(command);
  if (location.databaseUrl === undefined) return location;
  throw new Error(`DRIFTGATE_DATABASE_URL is set, so the data is in PostgreSQL. Use ${instead}.`);
}

/** Finds the store as `serve` does. */
async function storeOf(command: Command): Promise<Location> {
  const flags = command.opts<{ config?: string; dataDir?: string }>();
  const config = flags.config === undefined ? NO_CONFIG : await loadConfig(flags.config);
  return {
    dataDir: flags.dataDir ?? config.dataDir ?? join(dataFolder(process.env), "serve"),
    secretKey: process.env.DRIFTGATE_SECRET_KEY || undefined,
    databaseUrl: process.env.DRIFTGATE_DATABASE_URL || undefined,
  };
}
