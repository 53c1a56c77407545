import { describeRef, type KubeObject } from "../../manifest/identity";
import { scrub } from "../../manifest/secret";
import type { ServiceAccount } from "../../model/records";
import type { Answer } from "../../plan/types";
import type { DueWrite } from "../../store/writes";
import type { Desired } from "../../store/desired";
import { storeIntents } from "../../store/transitions";
import type { Context } from "../context";
import type { Target } from "../queue/assess";
import type { PlanQueue } from "../queue/plan-queue";
import type { Conclusion } from "../queue/record";
import type { WriteEvents } from "./events";
import { handBack } from "./hand-back";

/** Stored before a write, encrypted. It is enough to recover the write after a crash, even if its source is gone. */
export interface Intent {
  /** The fingerprint of the cluster that the write is for. */
  cluster: string;
  /** Whom it is written as. */
  account?: ServiceAccount | undefined;
  target: Target;
  desired: Desired;
  /** A hash of the object as it was before the write. */
  before: string;
  /** The deployer's field manager, which is given the written fields. */
  heir?: string | undefined;
  recreate?: Recreate;
  /** The uid of the object that is being pruned. */
  prunes?: string;
}

export interface Recreate {
  uid: string;
  object: KubeObject;
  previous: KubeObject;
  /** Set, with the reason, once `object` was refused and `previous` is to be put back. */
  refusal?: string;
  /** When the create was first refused for a quota. */
  overQuotaSince?: number;
}

export type Outcome =
  | { kind: "over" }
  /** Nothing was written, and the approval stands. */
  | { kind: "again" }
  /** A hook has been created, and has yet to end. */
  | { kind: "running"; message: string }
  | { kind: "waiting"; message: string };

/** One try at one reconciliation. Its methods store its intent, and each of the ways in which it can end. */
export class Attempt {
  constructor(
    readonly context: Context,
    readonly planQueue: PlanQueue,
    private readonly events: WriteEvents,
    readonly due: DueWrite,
  ) {}

  /** False if the reconciliation was rejected or withdrawn first. */
  storeIntent(intent: Intent, event: "start" | "resume"): Promise<boolean> {
    return this.context.store.batchedItem(storeIntents, { id: this.due.id, event, intent });
  }

  /** `written` is the answer to the write, if one came. */
  async applied(intent: Intent, written?: KubeObject | null): Promise<Outcome> {
    const { desired, prunes, target } = intent;
    const handed = await this.#handBack(intent, target.desired, written);
    if (handed.kind === "waiting") return handed;
    await this.#conclude("succeed", handed.note, prunes === undefined ? desired : undefined);
    this.context.writes.applied++;
    this.context.log.info(this.#about(), "Applied");
    await this.events.add(this.due, "applied");
    return { kind: "over" };
  }

  async failed(message: string): Promise<Outcome> {
    await this.#conclude("fail", message);
    this.context.writes.failed++;
    // Not the message: the API server and its webhooks quote values, in any form.
    this.context.log.warn(this.#about(), "The write failed");
    return { kind: "over" };
  }

  /** The one failure that has written something. */
  async putBack(intent: Intent, refusal: string): Promise<Outcome> {
    const handed = await this.#handBack(intent, intent.target.previous ?? intent.target.desired);
    if (handed.kind === "waiting") return handed;
    const outcome = await this.failed(`The replacement was refused, so the old object was put back: ${refusal}`);
    await this.events.add(this.due, "failed");
    return outcome;
  }

  /** The write may have arrived, but the object is not as it would have left it. */
  async overwritten(intent: Intent): Promise<Outcome> {
    const handed = await this.#handBack(intent, intent.target.desired);
    if (handed.kind === "waiting") return handed;
    return this.failed("Someone else changed the object before the write was confirmed, and it is not in sync.");
  }

  async unwritten(): Promise<Outcome> {
    await this.#conclude("retry", null);
    return { kind: "again" };
  }

  /** The intent stays stored until this is over, so a restart finishes it. */
  async #handBack(
    { heir, account, target }: Intent,
    manifest: KubeObject,
    written?: KubeObject | null,
  ): Promise<{ kind: "over"; note: string | null } | { kind: "waiting"; message: string }> {
    if (heir === undefined) return { kind: "over", note: null };
    const cluster = this.context.cluster.actingAs(account);
    const handed = await handBack(cluster, this.due.ref, { manager: heir, manifest }, written);
    if (handed.kind === "done") return { kind: "over", note: null };
    if (handed.kind === "wait")
      return {
        kind: "waiting",
        message: `It is written, and its fields are being handed back to ${heir}. ${handed.message}`,
      };
    this.context.log.warn(this.#about(), "The written fields could not be handed back");
    const reason = reasonOf(handed.answer, target.desired, written ?? null);
    return {
      kind: "over",
      note: `Its fields could not be handed back to ${heir}, whose next apply may conflict: ${reason}`,
    };
  }

  async #conclude(event: Conclusion["event"], message: string | null, applied?: Desired): Promise<void> {
    await this.planQueue.conclude({ due: this.due, event, message, applied });
  }

  #about(): object {
    return { object: describeRef(this.due.ref), reconciliation: this.due.id };
  }
}

export function waiting(message: string): Outcome {
  return { kind: "waiting", message };
}

/** The server's words, less any Secret value that they quote. */
export function reasonOf(answer: Exclude<Answer, { kind: "accepted" }>, ...objects: (KubeObject | null)[]): string {
  return scrub(
    answer.kind === "refused" ? answer.message : answer.doubt.message,
    objects.filter((object) => object !== null),
  );
}
