import type { Config } from "./schema";

export interface GateListenerSettings extends Pick<
  Config,
  "gatePort" | "gateHost" | "gateUrl" | "gateService" | "gateCertDir"
> {
  /** The gates' paths come from it. Without it, one is made and kept in the store. */
  gateSecret?: string;
}

/** What `serve` and `demo` share. */
export interface ServerSettings extends GateListenerSettings {
  host: string;
  /** 0 takes any free port. */
  port: number;
  dataDir: string;
  publicUrl?: string;
  /** Without it, the data folder's token is used. */
  adminToken?: string;
  /** Encrypts Secret values at rest. Without it, the data folder's key is used. */
  secretKey?: string;
  logLevel: string;
  config: Config;
}
