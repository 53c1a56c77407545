import { listAt, textAt } from "../manifest/json";
import { amountOf } from "../manifest/quantity";
import type { Answer, Doubt, Refusal } from "../plan/types";
import type { Failure } from "./reply";
import type { Rights } from "./rights";

export type Verb = "create" | "patch" | "delete";

// The API server gives none of these a code or reason of its own, so its words are all there is to go by.
const DENIED_BY_WEBHOOK = /^admission webhook "[^"]*" denied the request/;
const NO_DRY_RUN = /^admission webhook "[^"]*" does not support dry run/;
const ESCALATION = /is attempting to grant RBAC permissions not currently held/;
const BAD_INPUT =
  /cannot unmarshal|strconv\.Parse|resourceVersion should not be set|duplicate nodePort|request is too large|send message larger than max/;
const WEBHOOK_DOWN = /failed calling webhook|conversion webhook for/;
const OVER_QUOTA = /exceeded quota(?:: .*requested: (\S+), used: \S+, limited: (\S+))?/;
/** A patch that does not decode is refused with the whole patched object quoted. */
const QUOTED_OBJECT = /^Invalid value: "(?:[^"\\]|\\.)*": /;

/** Tells a verdict on the request, which is `refused`, from the lack of one. `rights` is asked only about a 403. */
export async function answerOf(failure: Failure, verb: Verb, rights: () => Promise<Rights>): Promise<Answer> {
  const { code, message, status } = failure;
  if (code === null) return unavailable("outage", message);
  if (DENIED_BY_WEBHOOK.test(message)) return refusalOf(failure, code);
  if (NO_DRY_RUN.test(message)) return unavailable("outage", message);

  // A missing object is named in the details. A missing kind is not, and a create can only miss what it depends on.
  if (code === 404 && (verb === "create" || !textAt(status, "details", "name"))) {
    return unavailable("prerequisite", status ? message : "The cluster does not serve this kind.");
  }
  if (code === 413 || (code === 500 && BAD_INPUT.test(message) && !WEBHOOK_DOWN.test(message))) {
    return refusalOf(failure, code);
  }
  if (status === null || code >= 500 || code === 408 || code === 429) return unavailable("outage", message);

  if (code === 403) {
    const held = ESCALATION.test(message) ? "denied" : await rights();
    if (held === "denied") return unavailable("forbidden", message);
    if (held === "unknown")
      return unavailable("outage", `${message} (Whether rights are missing could not be checked.)`);
  }
  return refusalOf(failure, code);
}

export function unavailable(cause: Doubt["cause"], message: string): Answer {
  return { kind: "unavailable", doubt: { cause, message } };
}

function refusalOf({ status, message }: Failure, code: number): Refusal {
  const causes = listAt(status, "details", "causes").map((cause) => {
    const field = textAt(cause, "field");
    const words = textAt(cause, "message") ?? "";
    return { ...(field && { field }), message: field === "patch" ? words.replace(QUOTED_OBJECT, "") : words };
  });
  const quota = quotaIn(message);
  return { kind: "refused", code, reason: textAt(status, "reason") ?? "", message, causes, ...(quota && { quota }) };
}

function quotaIn(message: string): Refusal["quota"] {
  const [exceeded, requested, limited] = OVER_QUOTA.exec(message) ?? [];
  if (!exceeded) return undefined;
  if (!requested || !limited) return "exceeded";
  const amounts = (list: string): bigint[] => list.split(",").map((pair) => amountOf(pair.split("=")[1]) ?? 0n);
  const limits = amounts(limited);
  return amounts(requested).every((amount, index) => amount <= (limits[index] ?? 0n)) ? "in-use" : "exceeded";
}
