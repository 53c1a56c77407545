import type { DeclaredCredentials } from "../model/records";

/** What driftgate.yaml lets sources use. */
export interface FetchAccess {
  roots: string[];
  remotes: string[];
  credentials: DeclaredCredentials;
  /** For the user's own files: any address may be called, and git runs as they have set it up. */
  free?: true;
}

export const NO_ACCESS: FetchAccess = { roots: [], remotes: [], credentials: {} };
export const FREE_ACCESS: FetchAccess = { ...NO_ACCESS, free: true };
