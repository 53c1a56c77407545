import { textAt } from "../manifest/json";
import type { Reply } from "./reply";

/** What tells one cluster from another. */
export interface Marks {
  /** That of the Namespace `kube-system`, which cannot be deleted. */
  uid: string | null;
  /** The API server has said that there is no such Namespace, as one does just after its etcd was wiped. */
  isBlank: boolean;
  /** See `fingerprintOf`. */
  fingerprint: string;
}

export type Recognition =
  | { kind: "same" }
  /** An `unproven` cluster is read, and not written to. To an `other`, nothing is sent at all. */
  | { kind: "unproven" | "other"; message: string };

/** Knows which cluster a name stands for. */
export interface Memory {
  /** Digests of creates and intents hold this, so it outlasts a new address, and keeps their decisions alive. */
  readonly firstFingerprint: string | undefined;
  recognise(marks: Marks): Promise<Recognition>;
}

/** Whether the server at a cluster's address is the one that its name stands for. */
export interface Identity {
  /** The server may have been replaced, so the next request asks again. This sends nothing by itself. */
  doubt(): void;
  /** Why such a request may not be sent now, or null. It asks the server only if its last answer is too old. */
  obstacle(to: "read" | "write"): Promise<string | null>;
}

/** For a connection that remembers no cluster. */
export const ANY_IDENTITY: Identity = { doubt: () => undefined, obstacle: () => Promise.resolve(null) };

/** How long an answer holds while nothing casts doubt on it. */
const TRUSTED_MS = { write: 1000, read: 60_000 };
/** A cluster that is not recognised is asked this often, since with quiet watches no request may come to ask it. */
const ASK_AGAIN_MS = 5_000;

type Finding = Recognition | { kind: "failed"; message: string };

interface Parts {
  /** Reads the Namespace `kube-system`. */
  ask(): Promise<Reply>;
  fingerprint(): string;
  memory: Memory;
  isClosed(): boolean;
}

/** All requests that are due share one question, so a batch of writes costs one a second, and reading one a minute. */
export class IdentityCheck implements Identity {
  private recognition: Recognition = { kind: "same" };
  /** `askedAt` is Infinity until the answer is in. */
  private latest: { finding: Promise<Finding>; askedAt: number } | undefined;
  private readonly listeners: ((now: Recognition) => void)[] = [];
  private recognising: Promise<unknown> = Promise.resolve();
  private askingAgain: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {}

  /** Why nothing is sent to the server, or null. */
  get problem(): string | null {
    return this.recognition.kind === "other" ? this.recognition.message : null;
  }

  onChange(listener: (now: Recognition) => void): void {
    this.listeners.push(listener);
  }

  doubt(): void {
    this.latest = undefined;
  }

  async obstacle(to: "read" | "write"): Promise<string | null> {
    // The right cluster may come back at any time.
    const trustedMs = TRUSTED_MS[this.recognition.kind === "other" ? "write" : to];
    if (!this.latest || performance.now() - this.latest.askedAt > trustedMs) this.latest = this.ask();
    const finding = await this.latest.finding;
    return finding.kind === "same" || (finding.kind === "unproven" && to === "read") ? null : finding.message;
  }

  private ask(): { finding: Promise<Finding>; askedAt: number } {
    const askedAt = performance.now();
    const latest = { finding: this.find(), askedAt: Infinity };
    void latest.finding.then(({ kind }) => {
      latest.askedAt = kind === "failed" ? -Infinity : askedAt;
      clearTimeout(this.askingAgain);
      if (this.recognition.kind === "same" || this.parts.isClosed()) return;
      this.askingAgain = setTimeout(() => (this.latest = this.ask()), ASK_AGAIN_MS).unref();
    });
    return latest;
  }

  private async find(): Promise<Finding> {
    const reply = await this.parts.ask();
    const refusal = reply.kind === "failure" ? reply : null;
    // A 404 that is not the API server's own comes from a proxy that has lost its way.
    const isBlank = refusal?.code === 404 && refusal.status !== null;
    if (refusal && refusal.code !== 403 && !isBlank) return { kind: "failed", message: refusal.message };
    const uid = reply.kind === "success" ? (textAt(reply.body, "metadata", "uid") ?? null) : null;

    const found = this.recognising
      .then(async () =>
        this.adopt(await this.parts.memory.recognise({ uid, isBlank, fingerprint: this.parts.fingerprint() })),
      )
      .catch((error: unknown): Finding => {
        return { kind: "failed", message: `Driftgate cannot tell which cluster this is. ${(error as Error).message}` };
      });
    this.recognising = found;
    return found;
  }

  private adopt(now: Recognition): Recognition {
    const before = this.recognition;
    this.recognition = now;
    if (now.kind !== before.kind) for (const listener of this.listeners) listener(now);
    return now;
  }
}
