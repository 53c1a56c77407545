import { sameDuration } from "../manifest/duration";
import { fieldsPath, isWithin, type FieldPath } from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import type { Json } from "../manifest/json";
import { sameAmount } from "../manifest/quantity";
import { table } from "./table";

/** Annotations that ask for an action, or note one. They say nothing of how the object should be. */
const OPERATIONAL_MARK =
  /(^|\/)(restartedAt|reloadedAt|requestedAt|forceAt|resetAt|change-cause|force-sync)$|^(argocd\.argoproj\.io\/(refresh|hydrate)|cattle\.io\/timestamp|strimzi\.io\/(manual-rolling-update|restart|restart-task|refresh|force-renew))$/;
/** Fields that do the same, by `Kind.group`. */
const REQUESTS = table<string>({ "Application.argoproj.io": "operation", "Rollout.argoproj.io": "spec.restartAt" });
const DUMMY_TEXT = /placeholder|dummy|unused|replace|change.?me|inject|ca.?bundle/i;

export function isOperationalMark(annotation: string): boolean {
  return OPERATIONAL_MARK.test(annotation);
}

/** Whether the path lies in a field that asks the object's controller for an action, such as a sync. */
export function isRequest(object: KubeObject, path: FieldPath): boolean {
  const request = REQUESTS[groupKindOf(object)];
  return request !== undefined && isWithin(path, fieldsPath(...request.split(".")));
}

/** Whether `live` is what a program makes of `stated` by parsing and printing it. */
export function isRespelt(stated: Json | undefined, live: Json | undefined): boolean {
  // A quantity is never printed with a fraction, so 1.10 is another version than 1.1.
  const isVersion = typeof stated === "string" && typeof live === "string" && /^\d+\.\d+$/.test(live);
  return (sameAmount(stated, live) && !isVersion) || sameDuration(stated, live);
}

/** Whether a manifest's value only holds a place for a controller to fill. */
export function isPlaceholder(field: string | undefined, value: Json | undefined): boolean {
  // An image may not be empty, so a manifest that leaves it to an OpenShift trigger has a space there.
  if (value === "" || value === null || (field === "image" && value === " ")) return true;
  if (field !== "caBundle" || typeof value !== "string") return false;
  // The field was once required, so charts put a line break or a word there.
  const text = Buffer.from(value, "base64").toString().trim();
  return !text.includes("-----BEGIN") && (text.length <= "Cg==".length || DUMMY_TEXT.test(`${text} ${value}`));
}
