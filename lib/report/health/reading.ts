import type { KubeObject } from "../../manifest/identity";
import { get, isNumeric, listAt, textAt } from "../../manifest/json";
import type { Health } from "./schema";

export type Reading = Pick<Health, "status" | "message">;
export type Condition = Health["conditions"][number];

export const current = (message: string): Reading => ({ status: "current", message });
export const inProgress = (message: string): Reading => ({ status: "in-progress", message });
export const failed = (message: string): Reading => ({ status: "failed", message });

/** A custom resource's status may hold anything, so whatever is not a condition is passed over. */
export function conditionsOf(object: KubeObject): Condition[] {
  return listAt(object, "status", "conditions").flatMap((item) => {
    const [type, status, reason, message] = ["type", "status", "reason", "message"].map((key) => textAt(item, key));
    return type && status ? [{ type, status, ...(reason && { reason }), ...(message && { message }) }] : [];
  });
}

export function findCondition(object: KubeObject, type: string, status?: string): Condition | undefined {
  return conditionsOf(object).find((found) => found.type === type && found.status === (status ?? found.status));
}

export function wordsOf({ type, status, reason, message }: Condition): string {
  return message ?? reason ?? `${type} is ${status}`;
}

export function numberAt(object: KubeObject, ...keys: string[]): number | undefined {
  const value = get(object, ...keys);
  return isNumeric(value) ? Number(value) : undefined;
}
