import { DATA_HOLDERS, DEPLOYER_OBJECTS } from "../../kinds/recreation";
import { fieldsPath, isWithin, printPath } from "../../manifest/field-path";
import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { get, listAt, textAt, type Json } from "../../manifest/json";
import { keyText } from "../../manifest/json-text";
import { amountOf } from "../../manifest/quantity";
import { listOf } from "../../text/wording";
import { triggers, type Change } from "../difference";
import { lossesOf } from "../judge/recreate";
import type { Impact } from "../types";

const CLAIM_RETENTION = ["spec", "persistentVolumeClaimRetentionPolicy"];

export function lossImpacts(change: Change): Impact[] {
  if (change.verdict === "create") return [];
  return change.verdict === "recreate"
    ? [...recreateLosses(change), ...unchangedClaims(change)]
    : [...retentionLosses(change), ...schemaLosses(change)];
}

function dataLoss(message: string, paths: string[] = []): Impact {
  return { kind: "data-loss", message: `Data may be lost. ${message}`, paths };
}

export function dataLossesOnDelete(object: KubeObject): Impact[] {
  const deletesClaims = get(object, ...CLAIM_RETENTION, "whenDeleted") === "Delete";
  const data = deletesClaims
    ? "Its claims are deleted with it, as its retention policy says."
    : DATA_HOLDERS[groupKindOf(object)];
  return data ? [dataLoss(data)] : [];
}

function recreateLosses({ before, differences }: Change): Impact[] {
  const lost = lossesOf(differences).map(({ path }) => printPath(path));
  const finalizers = listAt(before, "metadata", "finalizers").map(keyText);
  const impacts: Impact[] = [
    ...(before ? [...dataLossesOnDelete(before), ...managedLosses(before)] : []),
    {
      kind: "recreate",
      message: "The object is deleted, with its status and any objects that it owns, and created again.",
      paths: [],
    },
  ];
  if (lost.length > 0) {
    impacts.push({
      kind: "recreate-loses",
      message: `The new object loses the live value of ${listOf(lost, 6)}.`,
      paths: lost,
    });
  }
  if (finalizers.length > 0) {
    const message = `The new object is created only once the old one is released by ${listOf(finalizers)}.`;
    impacts.push({ kind: "finalizer", message, paths: ["metadata.finalizers"] });
  }
  return impacts;
}

/** A StatefulSet's controller makes a claim from its template only where there is none of that name. */
function unchangedClaims({ kind, before, after, differences }: Change): Impact[] {
  if (kind !== "StatefulSet.apps" || get(before, ...CLAIM_RETENTION, "whenDeleted") === "Delete") return [];
  const templatesOf = (object: Json): Json[] => listAt(object, "spec", "volumeClaimTemplates");
  const nameOf = (template: Json): string => textAt(template, "metadata", "name") ?? "";
  const sizeOf = (template: Json | undefined): Json | undefined =>
    get(template, "spec", "resources", "requests", "storage");

  return templatesOf(after).flatMap((template, index): Impact[] => {
    const old = templatesOf(before).find((other) => nameOf(other) === nameOf(template));
    const place = [...fieldsPath("spec", "volumeClaimTemplates"), { index }];
    const own = differences
      .filter(({ written, path }) => written && path.length > place.length && isWithin(path, place))
      .map(({ path }) => printPath(path));
    if (old === undefined || own.length === 0) return [];
    const grows = (amountOf(sizeOf(template)) ?? 0n) > (amountOf(sizeOf(old)) ?? 0n);
    const message = grows
      ? `Existing claims of ${nameOf(template)} keep their old size. Each must be expanded separately.`
      : `Existing claims of ${nameOf(template)} stay as they are. Only new claims follow the template.`;
    return [{ kind: "claims-unchanged", message, paths: own }];
  });
}

function retentionLosses({ kind, before, after }: Change): Impact[] {
  const turnsToDelete = (...keys: string[]): boolean =>
    get(after, ...keys) === "Delete" && get(before, ...keys) !== "Delete";
  if (kind === "PersistentVolume" && turnsToDelete("spec", "persistentVolumeReclaimPolicy")) {
    return [dataLoss("The volume's data will be deleted once its claim is.", ["spec.persistentVolumeReclaimPolicy"])];
  }
  if (kind !== "StatefulSet.apps") return [];
  const shrinks = Number(get(after, "spec", "replicas")) < Number(get(before, "spec", "replicas"));
  if (shrinks && get(after, ...CLAIM_RETENTION, "whenScaled") === "Delete") {
    return [dataLoss("The claims of the pods that stop are deleted, as the retention policy says.", ["spec.replicas"])];
  }
  const turns = ["whenDeleted", "whenScaled"].some((event) => turnsToDelete(...CLAIM_RETENTION, event));
  return turns ? [dataLoss("Claims will be deleted with their pods from now on.", [CLAIM_RETENTION.join(".")])] : [];
}

/** The server prunes what a CRD's schema no longer declares from every object of the kind. */
function schemaLosses({ kind, before, after, differences }: Change): Impact[] {
  if (kind !== "CustomResourceDefinition.apiextensions.k8s.io") return [];
  const served = (crd: Json): string[] =>
    listAt(crd, "spec", "versions").flatMap((version) =>
      get(version, "served") ? (textAt(version, "name") ?? []) : [],
    );
  const retired = served(before).filter((version) => !served(after).includes(version));
  const dropped = differences.filter(
    (field) => triggers(field) && field.desired === undefined && printPath(field.path.slice(-2, -1)) === "properties",
  );
  const names = [...new Set(dropped.map(({ path }) => printPath(path.slice(-1))))];
  const paths = dropped.map(({ path }) => printPath(path));
  const stops: Impact = {
    kind: "version-retired",
    message: `The API stops serving ${listOf(retired)}.`,
    paths: ["spec.versions"],
  };
  return [
    ...(names.length > 0
      ? [dataLoss(`The schema drops ${listOf(names)}, so objects of this kind lose any value there.`, paths)]
      : []),
    ...(retired.length > 0 ? [stops] : []),
  ];
}

/** What a deployer removes from the cluster once the object that instructs it is deleted. */
export function managedLosses(object: KubeObject): Impact[] {
  const message = DEPLOYER_OBJECTS[groupKindOf(object)]?.(object);
  return message ? [{ kind: "deletes-managed", message, paths: [] }] : [];
}
