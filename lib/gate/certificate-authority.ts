// The X.509 library needs this polyfill to be loaded first.
import "reflect-metadata";
import { createPrivateKey, KeyObject } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

/** Both in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 24 * 3600_000;
/** Nothing renews the copy in a webhook configuration, so it must outlast the installation. */
const AUTHORITY_MS = 30 * 365 * DAY_MS;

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
