import { groupKindOf, type KubeObject } from "../../manifest/identity";
import { get, listAt, textAt } from "../../manifest/json";
import { keyText } from "../item-step";
import type { Impact } from "../plan";

const ARGO_FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(\/|$)/;

/** What a deployer removes from the cluster once the object that instructs it is deleted. */
export function managedLosses(object: KubeObject): Impact[] {
  const message = consequenceOf(object);
  return message ? [{ kind: "deletes-managed", message, paths: [] }] : [];
}

function consequenceOf(object: KubeObject): string | false {
  const isActive = get(object, "spec", "suspend") !== true;
  switch (groupKindOf(object)) {
    case "HelmRelease.helm.toolkit.fluxcd.io":
      return isActive && "Flux then uninstalls its Helm release, which deletes the release's objects.";
    case "Kustomization.kustomize.toolkit.fluxcd.io": {
      const policy = textAt(object, "spec", "deletionPolicy") ?? "MirrorPrune";
      const prunes = policy === "MirrorPrune" ? get(object, "spec", "prune") === true : policy !== "Orphan";
      return isActive && prunes && "Flux then deletes every object that this Kustomization manages.";
    }
    case "Application.argoproj.io":
      return (
        listAt(object.metadata, "finalizers").some((name) => ARGO_FINALIZER.test(keyText(name))) &&
        "Argo CD then deletes every object that this Application manages."
      );
    case "ApplicationSet.argoproj.io":
      return (
        get(object, "spec", "syncPolicy", "preserveResourcesOnDeletion") !== true &&
        "Its Applications go with it, and Argo CD then deletes every object that they manage."
      );
    default:
      return false;
  }
}
