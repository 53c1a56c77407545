import type { Identity, Policy, PolicyList } from "../model/records";
import { freezeAt } from "../policy/freeze";
import { withinGrants } from "../policy/match";
import { idsToJudge } from "../store/approvals";
import { declare, storedPolicies } from "../store/declarations";
import type { Reader, Store } from "../store/store";
import { enforce } from "./enforce";

/** Puts the configuration's policies in force, for what was approved under earlier ones too. */
export function declarePolicies(store: Store, policies: readonly Policy[]): Promise<void> {
  return store.transaction(async (transaction) => {
    if (await declare(transaction, "policies", policies)) await enforce(transaction, await idsToJudge(transaction));
  });
}

export async function listPolicies(reader: Reader, { grants }: Identity): Promise<PolicyList> {
  const policies = (await storedPolicies(reader)).flatMap((policy) => withinGrants(policy, grants) ?? []);
  return { items: policies.map((policy) => ({ ...policy, frozen: freezeAt([policy], Date.now()).frozen })) };
}
