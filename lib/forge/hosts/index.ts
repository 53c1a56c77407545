import type { ForgeAddress } from "../address";
import { Client } from "./client";
import type { Forge } from "./forge";
import { github } from "./github";
import { gitlab } from "./gitlab";

/** `holds` says whether this replica still leads. Nothing is sent once it does not. */
export function connect(address: ForgeAddress, signal: AbortSignal, holds?: () => boolean): Forge {
  const { forge, project } = address;
  const client = new Client(address, signal, holds);
  return forge === "gitlab" ? gitlab(client, project) : github(client, project, forge);
}
