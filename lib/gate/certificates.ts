import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import type { Logger } from "pino";
import { sharedSecret } from "../store/declarations";
import type { Store } from "../store/store";
import type { KeyPair } from "./certificate-authority";

export interface Certificate extends KeyPair {
  /** What the API server must trust. Null leaves that to the roots of its machine. */
  authority: string | null;
}

const RELOAD_MS = 2000;

/** The authority is kept in the store, so restarts and replicas share it. Each process has a certificate of its own. */
export async function generateCertificate(store: Store, hosts: string[]): Promise<Certificate> {
  const { createAuthority, issueCertificate } = await import("./certificate-authority");
  const fresh = JSON.stringify(await createAuthority());
  const authority = JSON.parse(await sharedSecret(store, "gate authority", () => fresh)) as KeyPair;
  return { ...(await issueCertificate(authority, hosts)), authority: authority.cert };
}

/** From a folder that is laid out as a mounted TLS Secret. */
export async function readCertificate(folder: string): Promise<Certificate> {
  const read = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
  try {
    const [cert, key] = await Promise.all([read("tls.crt"), read("tls.key")]);
    const authority = await read("ca.crt").catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return "";
      throw error;
    });
    const parsed = new X509Certificate(cert);
    if (!parsed.checkPrivateKey(createPrivateKey(key))) throw new Error("tls.key is not the key of tls.crt");
    createSecureContext({ cert, key });
    return { cert, key, authority: authority || (parsed.verify(parsed.publicKey) ? cert : null) };
  } catch (cause) {
    throw new Error(`The gate needs tls.crt and tls.key, as PEM, in ${folder}: ${(cause as Error).message}`, { cause });
  }
}

/**
 * Hands `use` the folder's certificate whenever it has changed, and gives the function that stops this. It polls,
 * because the kubelet swaps a link to the folder, which a watch on the files would miss.
 */
export function followCertificate(
  folder: string,
  first: Certificate,
  use: (certificate: Certificate) => void,
  log: Logger,
): () => void {
  let inUse = JSON.stringify(first);
  let lastFault = "";
  async function reload(): Promise<void> {
    const certificate = await readCertificate(folder);
    lastFault = "";
    if (JSON.stringify(certificate) === inUse) return;
    use(certificate);
    inUse = JSON.stringify(certificate);
    log.info({ folder }, "The gate serves a new certificate");
  }
  const timer = setInterval(() => {
    reload().catch((error: unknown) => {
      const { message } = error as Error;
      if (message !== lastFault) log.warn({ reason: message }, "The gate keeps its last certificate");
      lastFault = message;
    });
  }, RELOAD_MS);
  return () => clearInterval(timer);
}
