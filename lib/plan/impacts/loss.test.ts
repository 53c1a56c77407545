import { expect, test } from "vitest";
import { deletionImpacts } from "./deletion";

const FINALIZER = "resources-finalizer.argocd.argoproj.io";
const API = {
  HelmRelease: "helm.toolkit.fluxcd.io/v2",
  Kustomization: "kustomize.toolkit.fluxcd.io/v1",
  Application: "argoproj.io/v1alpha1",
};

test.each([
  ["HelmRelease", {}, [], true],
  ["HelmRelease", { suspend: true }, [], false],
  ["Kustomization", { prune: true }, [], true],
  ["Kustomization", { prune: false }, [], false],
  ["Kustomization", { prune: true, deletionPolicy: "Orphan" }, [], false],
  ["Kustomization", { prune: false, deletionPolicy: "Delete" }, [], true],
  ["Application", {}, [`${FINALIZER}/background`], true],
  ["Application", {}, [], false],
])("deleting a %s with %j and the finalizers %j deletes what it deployed: %s", (kind, spec, finalizers, deletes) => {
  const object = { apiVersion: API[kind], kind, metadata: { name: "shop", finalizers }, spec };
  expect(deletionImpacts(object, null, []).some((impact) => impact.kind === "deletes-managed")).toBe(deletes);
});
