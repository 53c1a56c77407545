// The X.509 library needs this polyfill to be loaded first.
import "reflect-metadata";
import { createPrivateKey, KeyObject, X509Certificate } from "node:crypto";
import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { join } from "node:path";
import { createSecureContext } from "node:tls";
import * as x509 from "@peculiar/x509";
import type { Logger } from "pino";
import { sharedSecret } from "../store/declarations";
import type { Store } from "../store/store";

interface Certificate extends KeyPair {
  /** What the API server must trust. Null leaves that to the roots of its machine. */
  authority: string | null;
}

const RELOAD_MS = 2000;

/** Both in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 24 * 3600_000;
/** Nothing renews the copy in a webhook configuration, so it must outlast the installation. */
const AUTHORITY_MS = 30 * 365 * DAY_MS;

/** The authority is kept in the store, so restarts and replicas share it. Each process has a certificate of its own. */
export async function generateCertificate(store: Store, hosts: string[]): Promise<Certificate> {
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

export async function createAuthority(): Promise<KeyPair> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: "CN=Driftgate gate CA",
    keys,
    signingAlgorithm: ALGORITHM,
    notBefore: yesterday(),
    notAfter: new Date(Date.now() + AUTHORITY_MS),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  return pairOf(certificate, keys);
}

/** A server's certificate for these host names and addresses, which lasts as long as its authority. */
export async function issueCertificate(authority: KeyPair, hosts: string[]): Promise<KeyPair> {
  const { subject, notAfter } = new x509.X509Certificate(authority.cert);
  const der = createPrivateKey(authority.key).export({ type: "pkcs8", format: "der" });
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.create({
    subject: "CN=Driftgate gate",
    issuer: subject,
    publicKey: keys.publicKey,
    signingKey: await crypto.subtle.importKey("pkcs8", der, ALGORITHM, false, ["sign"]),
    signingAlgorithm: ALGORITHM,
    notBefore: yesterday(),
    notAfter,
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(hosts.map(nameOf)),
    ],
  });
  return pairOf(certificate, keys);
}

function nameOf(host: string): x509.JsonGeneralName {
  return { type: isIP(host) ? "ip" : "dns", value: host };
}

/** The API server's clock may be behind this one. */
function yesterday(): Date {
  return new Date(Date.now() - DAY_MS);
}

function newKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

function pairOf(certificate: x509.X509Certificate, { privateKey }: CryptoKeyPair): KeyPair {
  const key = KeyObject.from(privateKey).export({ type: "pkcs8", format: "pem" });
  return { cert: `${certificate.toString("pem")}\n`, key: key.toString() };
}
