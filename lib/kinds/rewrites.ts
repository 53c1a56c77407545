import { sameDuration } from "../manifest/duration";
import type { FieldPath } from "../manifest/field-path";
import { groupKindOf, type KubeObject } from "../manifest/identity";
import type { Json } from "../manifest/json";
import { sameAmount } from "../manifest/quantity";

/** Annotations that ask for an action, or note one. They say nothing of how the object should be. */
const OPERATIONAL_MARK =
  /(^|\/)(restartedAt|requestedAt|forceAt|resetAt|change-cause|force-sync)$|^(argocd\.argoproj\.io\/(refresh|hydrate)|cattle\.io\/timestamp)$/;
const DUMMY_TEXT = /placeholder|dummy|unused|replace|change.?me|inject|ca.?bundle/i;

export function isOperationalMark(annotation: string): boolean {
  return OPERATIONAL_MARK.test(annotation);
}

/** Whether the path lies in an Application's `operation`, which asks Argo CD for a sync and is removed afterwards. */
export function isSyncRequest(object: KubeObject, [first]: FieldPath): boolean {
  return (
    !!first && "field" in first && first.field === "operation" && groupKindOf(object) === "Application.argoproj.io"
  );
}

/** Whether `live` is what a program makes of `stated` by parsing and printing it. */
export function isRespelt(stated: Json | undefined, live: Json | undefined): boolean {
  // 1.1 and 1.10 may well be two versions.
  const areVersions = [stated, live].every((value) => typeof value === "string" && /^\d+\.\d+$/.test(value));
  return (sameAmount(stated, live) && !areVersions) || sameDuration(stated, live);
}

/** Whether a manifest's value only holds a place for a controller to fill. */
export function isPlaceholder(field: string | undefined, value: Json | undefined): boolean {
  if (value === "") return true;
  if (field !== "caBundle" || typeof value !== "string") return false;
  // The field was once required, so charts put a line break or a word there.
  const text = Buffer.from(value, "base64").toString().trim();
  return !text.includes("-----BEGIN") && (text.length <= "Cg==".length || DUMMY_TEXT.test(`${text} ${value}`));
}
