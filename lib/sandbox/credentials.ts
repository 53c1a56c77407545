import { createHmac, generateKeyPairSync, X509Certificate } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Someone who signs in to the control plane with a token. The group `system:masters` may do anything. */
export interface User {
  name: string;
  groups: string[];
}

export const ADMIN: User = { name: "admin", groups: ["system:masters"] };

export function kubeconfigOf(dir: string, user: string): string {
  return join(dir, `${user}.kubeconfig`);
}

/** kube-apiserver makes this itself, self-signed, when it finds none. */
export function certificateOf(dir: string): string {
  return join(dir, "certs", "apiserver.crt");
}

/**
 * Writes a kubeconfig for each user, and gives the API server's flags for them. Keys and tokens are the same on every
 * start in one folder, so clients ride out a restart.
 */
export function writeCredentials(dir: string, url: string, users: User[]): { adminToken: string; flags: string[] } {
  dropExpiredCertificate(dir);
  const keyFile = join(dir, "signing.key");
  if (!existsSync(keyFile)) {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writePrivate(keyFile, privateKey.export({ type: "sec1", format: "pem" }).toString());
  }
  const tokenOf = ({ name }: User): string => createHmac("sha256", readFileSync(keyFile)).update(name).digest("hex");

  const tokensFile = join(dir, "tokens.csv");
  const everyone = [ADMIN, ...users];
  const rows = everyone.map((user) => `${tokenOf(user)},${user.name},${user.name},"${user.groups.join(",")}"\n`);
  writePrivate(tokensFile, rows.join(""));
  for (const user of everyone) {
    const kubeconfig = {
      apiVersion: "v1",
      kind: "Config",
      clusters: [{ name: "sandbox", cluster: { server: url, "certificate-authority": certificateOf(dir) } }],
      users: [{ name: user.name, user: { token: tokenOf(user) } }],
      contexts: [{ name: "sandbox", context: { cluster: "sandbox", user: user.name } }],
      "current-context": "sandbox",
    };
    writePrivate(kubeconfigOf(dir, user.name), JSON.stringify(kubeconfig, null, 2));
  }

  return {
    adminToken: tokenOf(ADMIN),
    flags: [
      `--cert-dir=${join(dir, "certs")}`,
      `--token-auth-file=${tokensFile}`,
      "--authorization-mode=RBAC",
      "--service-account-issuer=https://kubernetes.default.svc",
      `--service-account-key-file=${keyFile}`,
      `--service-account-signing-key-file=${keyFile}`,
    ],
  };
}

function dropExpiredCertificate(dir: string): void {
  const file = certificateOf(dir);
  if (existsSync(file) && new Date(new X509Certificate(readFileSync(file)).validTo) < new Date()) {
    rmSync(join(dir, "certs"), { recursive: true });
  }
}

function writePrivate(file: string, text: string): void {
  writeFileSync(`${file}.partial`, text, { mode: 0o600 });
  renameSync(`${file}.partial`, file);
}
