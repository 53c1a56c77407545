import { hash } from "node:crypto";
import { conventionFor } from "../kinds/conventions";
import {
  CLIENT_SIDE_APPLY,
  DEPLOYER_MARKS,
  INSTANCE_LABEL,
  isHelm,
  isPerson,
  isUnknownManager,
  OWN_MANAGER,
  releaseMarksOf,
  roleOf,
  SERVER_SIDE_KEEPER,
} from "../kinds/managers";
import { LAST_APPLIED } from "../manifest/bookkeeping";
import { groupOf, refOf, type KubeObject, type ObjectRef } from "../manifest/identity";
import { entriesAt, get, listAt, textAt, type Json } from "../manifest/json";
import { parseJson } from "../manifest/json-text";
import type { Deployer, Unit } from "../model/records";

/** Whose an object is. */
export type Home = { deployer: Deployer; unit: Unit };

/** What an object's metadata says of how it was deployed. */
export type Trace = {
  ref: { [Key in keyof ObjectRef]: ObjectRef[Key] };
  uid: string;
  /** The release that Helm's marks name. */
  release: { name: string; namespace: string } | null;
  /** The annotation, if it can be trusted. Its text holds Secret values. */
  lastApplied: { text: string; apiVersion: string; manager: string; stamp: string } | null;
  /** The deployer among its field managers. The stamp changes whenever that applies something. */
  applier: { manager: string; stamp: string } | null;
  /** Null if neither of those two is there. */
  home: Home | null;
  /** The whole object, if the inventory gathered it. */
  object?: KubeObject;
};

interface Entry {
  manager: string;
  operation: string;
  subresource: string;
  time: string;
  fields: Json | undefined;
}

/** These write as deployers do, but no manifest stands behind what they own. */
const NO_APPLIERS = [OWN_MANAGER, "kubectl-create", SERVER_SIDE_KEEPER];
const CLIENT_SIDE_APPLIERS = [CLIENT_SIDE_APPLY, "argocd-controller"];
const CONTROL_PLANE =
  /^(kube-(apiserver|controller-manager|scheduler)|kubelet|kubeadm|k3s|rke2|api-priority-and-.*|clusterrole-aggregation-controller)$/;

/** Null for what nobody deploys: an object that a controller makes from another, a hook, or the control plane's own. */
export function traceOf(object: KubeObject): Trace | null {
  const { metadata } = object;
  if (conventionFor(["hook"], object) !== null) return null;
  const entries = entriesOf(object);
  const release = releaseMarksOf(object);
  const owners = listAt(metadata, "ownerReferences");
  const known = applierAmong(entries, object, release !== null);
  const isControlled = owners.some((owner) => get(owner, "controller") === true);
  if (isControlled && !(known && wasAdopted(entries, known))) return null;
  const lastApplied = lastAppliedOf(object, entries, known);
  if (owners.length > 0 && !known && !lastApplied) return null;
  const applier = known ?? (lastApplied ? undefined : soleApplierAmong(entries));
  const manager = lastApplied?.manager ?? applier?.manager;
  // The accounts that the control plane makes have no fields, and so no manager.
  const isBuiltIn =
    entries.length > 0 ? entries.every((it) => CONTROL_PLANE.test(it.manager)) : object.kind === "ServiceAccount";
  if (manager === undefined && isBuiltIn) return null;
  return {
    ref: refOf(object),
    uid: textAt(metadata, "uid") ?? "",
    release,
    lastApplied,
    applier: applier ? { manager: applier.manager, stamp: `${applier.time} ${lastApplied?.stamp ?? ""}` } : null,
    home: manager === undefined ? null : homeOf(object, manager),
  };
}

function entriesOf({ metadata }: KubeObject): Entry[] {
  return listAt(metadata, "managedFields")
    .filter((entry) => !textAt(entry, "subresource"))
    .map((entry) => ({
      manager: textAt(entry, "manager") ?? "",
      operation: textAt(entry, "operation") ?? "",
      subresource: "",
      time: textAt(entry, "time") ?? "",
      fields: get(entry, "fieldsV1"),
    }));
}

/** Flux takes back what it labels. Otherwise it is the latest to apply more than metadata, server-side before others. */
function applierAmong(entries: Entry[], object: KubeObject, isHelms: boolean): Entry | undefined {
  const rank = (entry: Entry): string =>
    [isFluxs(entry, object), hasContent(entry), entry.operation === "Apply"].map(Number).join("") + entry.time;
  return entries
    .filter((entry) =>
      entry.operation === "Apply"
        ? roleOf(entry, []) === "ours" && !NO_APPLIERS.includes(entry.manager)
        : CLIENT_SIDE_APPLIERS.includes(entry.manager) || (isHelms && isHelm(entry.manager)),
    )
    .sort((a, b) => rank(b).localeCompare(rank(a)))[0];
}

/** A pipeline may apply under any name, with `--field-manager`. It counts if only people have written beside it. */
function soleApplierAmong(entries: Entry[]): Entry | undefined {
  const [first, second] = entries.filter((entry) => hasContent(entry) && roleOf(entry, []) !== "hand");
  return first?.operation === "Apply" && !second && isUnknownManager(first.manager, []) ? first : undefined;
}

/** Whether it was deployed as any other object, and a controller then made itself its owner. */
function wasAdopted(entries: Entry[], applier: Entry): boolean {
  const setters = entries.filter(({ fields }) => get(fields, "f:metadata", "f:ownerReferences") !== undefined);
  return hasContent(applier) && setters.length > 0 && setters.every((entry) => roleOf(entry, []) === "controller");
}

function isFluxs({ manager }: Entry, { metadata }: KubeObject): boolean {
  return DEPLOYER_MARKS.flux.applier.test(manager) && fluxLabel(metadata, "name") !== undefined;
}

function fluxLabel(metadata: Json, key: "name" | "namespace"): string | undefined {
  return textAt(metadata, "labels", `kustomize.toolkit.fluxcd.io/${key}`);
}

function hasContent({ fields }: Entry): boolean {
  return entriesAt(fields).some(([key]) => key !== "f:metadata");
}

function lastAppliedOf(object: KubeObject, entries: Entry[], applier: Entry | undefined): Trace["lastApplied"] {
  const text = textAt(object.metadata, "annotations", LAST_APPLIED);
  if (text === undefined) return null;
  const owner = entries.find(({ fields }) => get(fields, "f:metadata", "f:annotations", `f:${LAST_APPLIED}`));
  if (entries.length > 0 && !(owner && speaksFor(owner, applier, object))) return null;
  const manifest = manifestIn(text, refOf(object));
  const manager = !owner || /^kubectl(-|$)/.test(owner.manager) ? "kubectl" : owner.manager;
  return manifest && { text, apiVersion: manifest.apiVersion, manager, stamp: hash("sha256", text, "base64url") };
}

/** `kubectl replace` writes an edit into the annotation. Of the server-side appliers, only kubectl keeps it current. */
function speaksFor(owner: Entry, applier: Entry | undefined, object: KubeObject): boolean {
  if (owner.manager === "kubectl" && owner.operation === "Apply") return true;
  const role = roleOf(owner, []);
  if (role !== null && isPerson(owner.manager, role)) return false;
  if (applier?.operation !== "Apply" || applier.manager === "kubectl") return true;
  return !isFluxs(applier, object) && (!hasContent(applier) || applier.time < owner.time);
}

/** Null unless the annotation is a manifest of this very object. Controllers copy annotations to what they make. */
export function manifestIn(text: string, { apiVersion, kind, namespace, name }: ObjectRef): KubeObject | null {
  let manifest: Json;
  try {
    manifest = parseJson(text);
  } catch {
    return null;
  }
  const stated = textAt(manifest, "apiVersion");
  const isSame =
    stated !== undefined &&
    groupOf(stated) === groupOf(apiVersion) &&
    textAt(manifest, "kind") === kind &&
    textAt(manifest, "metadata", "name") === name &&
    (namespace === null || (textAt(manifest, "metadata", "namespace") || namespace) === namespace);
  return isSame ? (manifest as KubeObject) : null;
}

function homeOf(object: KubeObject, manager: string): Home {
  const application = applicationOf(object, manager);
  if (application) return { deployer: "argocd", unit: application };
  const [name, namespace] = [fluxLabel(object.metadata, "name"), fluxLabel(object.metadata, "namespace")];
  if (name && DEPLOYER_MARKS.flux.applier.test(manager))
    return { deployer: "flux", unit: { kind: "kustomization", name, ...(namespace && { namespace }) } };

  const own = refOf(object).namespace;
  // Both ways of applying, and Pulumi's random names, are each one deployer.
  const family = /^(kubectl|pulumi)-/.exec(manager)?.[1] ?? manager;
  return { deployer: deployerOf(family), unit: { kind: "manager", name: family, ...(own && { namespace: own }) } };
}

function deployerOf(manager: string): Deployer {
  if (manager === "kubectl") return "kubectl";
  if (manager === "flux" || DEPLOYER_MARKS.flux.manager.test(manager)) return "flux";
  if (DEPLOYER_MARKS.argo.manager.test(manager)) return "argocd";
  return isHelm(manager) ? "helm" : "other";
}

/** Charts set the instance label too, so it counts only beside Argo CD's manager. */
function applicationOf(object: KubeObject, manager: string): Unit | null {
  const { apiVersion, kind, metadata } = object;
  const id = /^([^:]+):([^:]*):[^/]*\/(.+)$/.exec(
    textAt(metadata, "annotations", "argocd.argoproj.io/tracking-id") ?? "",
  );
  const tracked = id?.[2] === `${groupOf(apiVersion)}/${kind}` && id[3] === metadata.name ? id[1] : undefined;
  const label = textAt(metadata, "labels", "argocd.argoproj.io/instance") ?? textAt(metadata, "labels", INSTANCE_LABEL);
  const instance = tracked ?? (DEPLOYER_MARKS.argo.manager.test(manager) ? label : undefined);
  if (!instance) return null;
  // An Application outside Argo CD's own namespace goes by `namespace_name`.
  const [, namespace, name = instance] = /^([^_]+)_(.+)$/.exec(instance) ?? [];
  return { kind: "application", name, ...(namespace && { namespace }) };
}
