import type { Logger } from "pino";
import type { Marks, Memory, Recognition } from "../cluster/identity";
import { voidApprovals } from "../review/enforce";
import { appendAudit, type Actor } from "../store/audit";
import { rememberedCluster, saveRemembered, type Remembered } from "../store/clusters";
import type { Store, Transaction } from "../store/store";

const WAITS = "Nothing is written to it until an admin confirms it.";
const MESSAGES = {
  replaced: `This name now leads to another cluster: the uid of kube-system has changed. Approvals are void. ${WAITS}`,
  moved:
    "This name may now lead to another cluster: its address or certificate authority has changed, and kube-system " +
    `could not be read both before and after. Approvals are void. ${WAITS}`,
  unproven:
    "Driftgate may no longer read the Namespace kube-system, so it cannot tell whether this is still the same cluster. " +
    "Nothing is written to it until that right is back, or an admin confirms it.",
};
const APPROVE_AGAIN = "The cluster has changed, so earlier approvals are void. Approve again.";

function recognitionOf(known: Remembered, { uid, isBlank, fingerprint }: Marks): Recognition {
  if (known.uid !== null && (uid !== null || isBlank))
    return known.uid === uid ? { kind: "same" } : { kind: "other", message: MESSAGES.replaced };
  if (known.fingerprint !== fingerprint) return { kind: "other", message: MESSAGES.moved };
  return known.uid === null ? { kind: "same" } : { kind: "unproven", message: MESSAGES.unproven };
}

/** Remembers which cluster a name stands for. The first that answers to the name is taken on trust. */
export class ClusterMemory implements Memory {
  #seen: Marks | undefined;

  private constructor(
    private readonly store: Store,
    private readonly log: Logger,
    private readonly name: string,
    private known: Remembered | undefined,
  ) {}

  static async open(store: Store, log: Logger, name: string): Promise<ClusterMemory> {
    return new ClusterMemory(store, log, name, await rememberedCluster(store, name));
  }

  get firstFingerprint(): string | undefined {
    return this.known?.firstFingerprint;
  }

  /** What an admin has yet to confirm, or null. */
  get unconfirmed(): string | null {
    return this.known?.unconfirmed ?? null;
  }

  /** Needs the database only when there is something new to remember. */
  async recognise(marks: Marks): Promise<Recognition> {
    const { uid, fingerprint } = (this.#seen = marks);
    const known = this.known ?? { uid, fingerprint, firstFingerprint: fingerprint, unconfirmed: null };
    const recognition = recognitionOf(known, marks);
    if (recognition.kind === "same") {
      if (this.known?.uid === uid && known.fingerprint === fingerprint && known.unconfirmed === null)
        return recognition;
      await this.#save({ ...known, uid, fingerprint, unconfirmed: null }, async (transaction) => {
        if (known.unconfirmed === null) return;
        const summary = `The cluster ${this.name} is the known one again`;
        await appendAudit(transaction, { type: "cluster-changed", summary });
      });
    } else if (recognition.message !== known.unconfirmed) {
      await this.#save({ ...known, unconfirmed: recognition.message }, async (transaction) => {
        // A write in flight is left to be settled if its cluster comes back. Its intent may hold an object's only copy.
        if (recognition.kind === "other") await this.#voidApprovals(transaction, "lapse");
        await appendAudit(transaction, {
          type: "cluster-changed",
          summary: `The cluster ${this.name} needs confirming`,
          message: `${recognition.message}\n${describeChange(known, marks)}`,
        });
      });
      this.log.warn({ reason: recognition.message }, "The cluster needs confirming");
    }
    return recognition;
  }

  /**
   * Takes the cluster that was last seen for the right one. Every approval so far was given for plans of the earlier
   * one, so all are void, and `drain` waits for the attempts that still act on one.
   */
  async confirm(by: Actor, drain: () => Promise<void>): Promise<void> {
    const [known, seen] = [this.known, this.#seen];
    if (!known || !seen || known.unconfirmed === null) return;
    const voidAll = (transaction: Transaction): Promise<number> => this.#voidApprovals(transaction, "void");
    const voided = await this.store.transaction(voidAll);
    await drain();
    await this.#save({ ...known, uid: seen.uid, fingerprint: seen.fingerprint, unconfirmed: null }, (transaction) =>
      appendAudit(transaction, {
        type: "cluster-confirmed",
        by,
        summary: `The cluster ${this.name} was confirmed`,
        message: `${describeChange(known, seen)} Approvals voided now: ${voided}.`,
      }),
    );
  }

  #voidApprovals(transaction: Transaction, event: "lapse" | "void"): Promise<number> {
    return voidApprovals(transaction, { cluster: this.name, event, message: APPROVE_AGAIN });
  }

  async #save(next: Remembered, alongWith: (transaction: Transaction) => Promise<void>): Promise<void> {
    await this.store.transaction(async (transaction) => {
      await saveRemembered(transaction, this.name, next);
      await alongWith(transaction);
    });
    this.known = next;
  }
}

function describeChange(before: Pick<Marks, "uid">, now: Pick<Marks, "uid">): string {
  return `The uid of kube-system was ${before.uid ?? "unknown"}, and is ${now.uid ?? "unknown"}.`;
}
