import { printJson } from "../manifest/json-text";
import { digestOf, type Compared, type Digest, type GatedWrite } from "../plan";
import type { Plan, TakenAlong } from "../plan/types";
import { summarise } from "../report/summary";
import { laneId, openHeld, type Lane } from "../store/gated";
import type { Transaction } from "../store/store";
import type { Vault } from "../store/vault";
import { outcomeOf } from "./outcome";

/** One try at a write that triggers. */
export class Attempt {
  readonly digest: Digest;
  /** Set for a delete, if a policy has to know. */
  takesAlong: TakenAlong[] | undefined;

  constructor(
    readonly lane: Lane,
    readonly write: GatedWrite,
    readonly compared: Compared,
    /** A hash of the mode and rules that it was compared under. */
    readonly basis: string,
    private readonly vault: Vault,
  ) {
    // Were it the same for all requesters, one could test a guess at the Secret value in another's write.
    const subject = `${laneId(lane)} ${compared.terms.subject}`;
    this.digest = digestOf({ ...compared.terms, subject }, vault.digestKey);
  }

  plan(): Plan {
    const { compared, takesAlong } = this;
    return { ...compared.plan(), ...(takesAlong && { takesAlong }) };
  }

  outcome(): string {
    return printJson(outcomeOf(this.write, this.compared.triggering, this.vault));
  }

  /** Gives the id of its new, pending reconciliation. */
  open(transaction: Transaction): Promise<string> {
    const plan = this.plan();
    const summary = plan.verdict === "delete" ? "Request to delete it" : summarise(plan);
    const { digest, basis } = this;
    return openHeld(transaction, this.lane, { plan, summary, digest, basis, outcome: this.outcome(), message: null });
  }
}
