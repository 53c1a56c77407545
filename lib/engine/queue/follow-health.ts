import { healthOf } from "../../kinds/health";
import { equal } from "../../manifest/json";
import type { Health } from "../../model/records";
import type { Store } from "../../store/store";
import type { Entry } from "./registry";
import type { Situation } from "./situation";

/** Keeps the entry's health in memory alone, since status may change many times a second. Pages hear only of a change. */
export function followHealth({ changes }: Store, entry: Entry, situation: Situation): void {
  const before = entry.health?.();
  let health: Health | null | undefined;
  // Most objects are seen once and never looked at, so it is worked out when it is first needed.
  entry.health = () => (health ??= healthIn(situation));
  if (before === undefined || !equal(entry.health(), before)) changes.publish(["health"]);
}

function healthIn(situation: Situation): Health | null {
  if (situation.observed) return healthOf(situation.observed);
  if (situation.kind === "comparable") return { status: "not-found", message: "Not in the cluster", conditions: [] };
  if (situation.kind !== "judged" || situation.verdict === "invalid") return null;
  return {
    status: situation.verdict === "unknown" ? "unknown" : "not-found",
    message: situation.message,
    conditions: [],
  };
}
