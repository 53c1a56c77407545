import { expect, test } from "vitest";
import { driftReport } from "./drift";

const CONTAINER = "spec.template.spec.containers[name=web]";
const volumes = [
  { name: "logs", hostPath: { path: "/var/log" } },
  { name: "scratch", emptyDir: {} },
];

const drifted = (id, path, observed) => ({
  id,
  source: "shop",
  verdict: "update",
  plan: {
    impacts: [],
    fields: [{ path, observed, triggers: true }],
    observed: { spec: { template: { spec: { volumes } } } },
  },
});

function comesFirst(path, observed) {
  const objects = [drifted("image", `${CONTAINER}.image`, "web:2"), drifted("other", path, observed)];
  return driftReport({ sources: [], groups: [], objects }).objects[0].id === "other";
}

test.each([
  [`${CONTAINER}.securityContext`, { privileged: true }],
  [`${CONTAINER}.securityContext.runAsUser`, 0],
  [`${CONTAINER}.securityContext.seccompProfile.type`, "Unconfined"],
  [`${CONTAINER}.securityContext.capabilities.add[1]`, "SYS_ADMIN"],
  [`${CONTAINER}.volumeMounts[mountPath=/host]`, { name: "logs", mountPath: "/host" }],
  ["spec.template.spec.volumes[name=logs].hostPath.path", "/"],
])("puts drift that gives more privilege first: %s", (path, observed) => {
  expect(comesFirst(path, observed)).toBe(true);
});

test.each([
  [`${CONTAINER}.securityContext.runAsUser`, 1000],
  [`${CONTAINER}.securityContext`, undefined],
  [`${CONTAINER}.volumeMounts[mountPath=/tmp]`, { name: "scratch", mountPath: "/tmp" }],
])("leaves other drift in its place: %s", (path, observed) => {
  expect(comesFirst(path, observed)).toBe(false);
});
