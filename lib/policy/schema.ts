import { z } from "zod";
import { policySchema, type FreezeWindow, type Policy } from "../model/records";
import { scheduleOf } from "./freeze";
import { wantsPeople } from "./judge";

type Fault = [path: (string | number)[], message: string];

/** The `policies` of driftgate.yaml. One that could never do what it seems to say is refused. */
export const policiesSchema = z
  .array(policySchema)
  .max(500)
  .superRefine((policies, context) => {
    for (const [index, policy] of policies.entries())
      for (const [path, message] of faultsOf(policy, policies.slice(0, index)))
        context.addIssue({ code: "custom", path: [index, ...path], message });
  });

function* faultsOf(policy: Policy, earlier: Policy[]): Generator<Fault> {
  const { name, match, automatic, selfHeal, expiresAfter, freeze } = policy;
  if (earlier.some((other) => other.name === name)) yield [["name"], "Another policy has this name"];
  if (!wantsPeople(policy) && !automatic && !expiresAfter && !freeze)
    yield [
      [],
      "It asks for nothing. Give approvals, from, including, notBySubmitter, expiresAfter, freeze or automatic",
    ];
  if (automatic && wantsPeople(policy)) yield [["automatic"], "A policy cannot both be automatic and ask for people"];
  if (selfHeal && !automatic) yield [["selfHeal"], "Only an automatic policy can heal. Add automatic: true"];
  if (automatic && match.verdicts?.some((verdict) => verdict === "recreate" || verdict === "delete"))
    yield [["match", "verdicts"], "A recreate or delete is never automatic"];
  for (const [index, window] of (freeze ?? []).entries())
    for (const [path, message] of faultsOfWindow(window)) yield [["freeze", index, ...path], message];
}

function* faultsOfWindow(window: FreezeWindow): Generator<Fault> {
  if (!("cron" in window)) return;
  try {
    new Intl.DateTimeFormat("en", { timeZone: window.timeZone });
  } catch {
    yield [["timeZone"], "Name a time zone such as Europe/Berlin or UTC"];
    return;
  }
  try {
    if (scheduleOf(window).nextRun(new Date(0)) === null) yield [["cron"], "No date fits it"];
  } catch (error) {
    yield [["cron"], (error as Error).message];
  }
}
