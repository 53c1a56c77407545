import type { ForgeAddress } from "../address";
import { Client } from "./client";
import type { Forge } from "./forge";
import { github } from "./github";
import { gitlab } from "./gitlab";

/** `holds` says whether this replica still leads. Nothing is sent once it does not. */
export function connect(address: ForgeAddress, signal: AbortSignal, holds?: () => boolean): Forge {
  const { forge, project } = address;
  const client = new Client(address, signal, holds);
  if (forge === "gitlab") return gitlab(client, project);
  return github(client, project, forge === "gitea" ? "limit=50" : "per_page=100");
}
