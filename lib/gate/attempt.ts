import { printJson } from "../manifest/json-text";
import { digestOf, type Digest } from "../plan/digest";
import type { Plan } from "../plan/plan";
import { summarise } from "../plan/summary";
import { laneId, openHeld, type Lane } from "../store/gated";
import type { Transaction } from "../store/store";
import type { Vault } from "../store/vault";
import type { Compared } from "./compare";
import { outcomeOf } from "./outcome";
import type { GatedWrite } from "./write";

/** One try at a write that triggers. */
export class Attempt {
  readonly digest: Digest;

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

  outcome(): string {
    return printJson(outcomeOf(this.write, this.compared.triggering, this.vault));
  }

  /** Gives the id of its new, pending reconciliation. */
  open(transaction: Transaction): Promise<string> {
    const plan: Plan = this.compared.plan();
    const summary = plan.verdict === "delete" ? "Request to delete it" : summarise(plan);
    const { digest, basis } = this;
    return openHeld(transaction, this.lane, { plan, summary, digest, basis, outcome: this.outcome(), message: null });
  }
}
