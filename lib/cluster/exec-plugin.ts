import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import type { User } from "@kubernetes/client-node";
import { z } from "zod";
import type { Access } from "./kubeconfig";

/** Someone at a terminal may have to sign in with a device code first. */
const PATIENCE_MS = { attended: 600_000, unattended: 60_000 };

interface Exec {
  apiVersion?: string;
  command: string;
  args?: string[] | null;
  env?: { name: string; value: string }[] | null;
  provideClusterInfo?: boolean;
}

const answerSchema = z.object({
  status: z.object({
    token: z.string().optional(),
    clientCertificateData: z.string().optional(),
    clientKeyData: z.string().optional(),
    expirationTimestamp: z.string().nullish(),
  }),
});

export interface PluginLogin extends Pick<User, "token" | "certData" | "keyData"> {
  /** NaN if the plugin does not say. */
  expiresAt: number;
}

/**
 * Runs the user's credential plugin. The library's own runner can neither end one nor show what it says.
 * An error may quote the plugin's output, and so the token.
 */
export async function runPlugin({ server, user, attended }: Access, closed: AbortSignal): Promise<PluginLogin> {
  const { apiVersion, command, args, env, provideClusterInfo } = user.exec as Exec;
  const cluster = provideClusterInfo
    ? { server: server.server, "certificate-authority-data": server.caData }
    : undefined;
  const info = { apiVersion, kind: "ExecCredential", spec: { interactive: false, cluster } };
  const own = Object.fromEntries((env ?? []).map(({ name, value }) => [name, value]));
  closed.throwIfAborted();
  const child = spawn(command, args ?? [], {
    env: { ...process.env, ...own, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
    stdio: ["ignore", "pipe", attended ? "inherit" : "ignore"],
    // A group of its own can be ended whole. At a terminal it stays in ours, which Ctrl-C reaches.
    detached: !attended,
  });
  function end(): void {
    child.stdout.destroy();
    try {
      if (child.pid !== undefined) process.kill(attended ? child.pid : -child.pid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  }
  const timer = setTimeout(end, PATIENCE_MS[attended ? "attended" : "unattended"]);
  closed.addEventListener("abort", end);
  try {
    const [printed] = await Promise.all([text(child.stdout), once(child, "close")]);
    if (child.exitCode !== 0) throw new Error("The plugin failed.");
    const { token, clientCertificateData, clientKeyData, expirationTimestamp } = answerSchema.parse(
      JSON.parse(printed),
    ).status;
    const [certData, keyData] = [clientCertificateData, clientKeyData].map(
      (pem) => pem && Buffer.from(pem).toString("base64"),
    );
    return {
      ...(token && { token }),
      ...(certData && { certData, keyData }),
      expiresAt: Date.parse(expirationTimestamp ?? ""),
    };
  } finally {
    clearTimeout(timer);
    closed.removeEventListener("abort", end);
  }
}
