import { expect, test } from "vitest";
import { startCommand } from "../support/command";
import { configMap, inNamespace } from "../support/engine";
import { secret } from "../support/review-api";
import { sharedCluster } from "../support/shared-cluster";

const { kubeconfig, admin, audit, namespace: newNamespace } = sharedCluster();

test("diff exits as kubectl does, shows fields and new objects but no Secret, and writes nothing", async () => {
  const namespace = await newNamespace();
  const live = [configMap("web", { text: "one\ntwo\n" }), secret("old-password")];
  for (const object of live) await admin.create(inNamespace(namespace, object));
  const diff = (objects) => startCommand(["diff", "-n", namespace], { KUBECONFIG: kubeconfig }, objects).result;

  const [same, changed] = await Promise.all([
    diff(live),
    diff([configMap("web", { text: "one\n\x1b[2Jthree\n" }), secret("new-password"), configMap("new", { a: "b" })]),
  ]);
  expect(same).toMatchObject({ code: 0, stdout: "2 in-sync\n" });
  expect(changed.code).toBe(1);
  expect(changed.stdout).toContain("    - two\n    + \\u001b[2Jthree\n");
  expect(changed.stdout).toContain("    + data:\n    +   a: b\n");
  expect(changed.stdout).toContain(`update Secret ${namespace}/db`);
  for (const hidden of ["\x1b", "-password", btoa("old-password"), btoa("new-password")])
    expect(changed.stdout).not.toContain(hidden);
  expect(await audit.writes({ namespace })).toEqual([]);
});
