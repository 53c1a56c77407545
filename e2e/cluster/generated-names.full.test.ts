import { expect, test } from "vitest";
import { startCommand } from "../support/command";
import { configMap, inNamespace } from "../support/engine";
import { reviewServer, secret } from "../support/review-api";

const { cluster, admin, api, sourceOf } = reviewServer();
const [FIRST, SECOND, THIRD] = ["2g4b5c6d7f", "8h9k2m4t5b", "c7d8f9g2h4"];

const settings = (hash, LEVEL) =>
  configMap(`settings-${hash}`, { LEVEL, OTHER: "unchanged-7e", DB_PASSWORD: `pw-${LEVEL}-41` });
const login = (hash, password) => ({ ...secret(password), metadata: { name: `login-${hash}` } });
const web = (hash) => ({
  apiVersion: "v1",
  kind: "PodTemplate",
  metadata: { name: "web" },
  template: {
    spec: { containers: [{ name: "app", image: "web:1", envFrom: [{ configMapRef: { name: `settings-${hash}` } }] }] },
  },
});
const movesIn = ({ lines }) => lines.map(({ paths, from, to }) => [paths[0], from?.value, to?.value]);

test("a renamed ConfigMap or Secret is one row of changed keys, with its delete, and shows no secret", async () => {
  const before = [settings(FIRST, "info"), login(FIRST, "old-password"), web(FIRST)];
  const { source, push } = await sourceOf(before, before);
  const { revisionId } = await push([settings(SECOND, "debug"), login(SECOND, "new-password"), web(SECOND)], {
    prune: true,
  });
  const revision = await api.get(`/revisions/${revisionId}`);
  const row = (stem) => revision.groups.find(({ title }) => title.endsWith(`replaces ${stem}-${FIRST}`));

  expect(revision.groups).toHaveLength(3);
  expect(movesIn(row("settings"))).toContainEqual(["data.LEVEL", "info", "debug"]);
  expect(JSON.stringify(revision.groups)).not.toContain("unchanged-7e");
  expect(movesIn(row("login"))).toEqual([["data.password", "<masked>", "<masked, changed>"]]);
  expect(row("login").reconciliationIds).toHaveLength(2);
  expect(revision.impacts.map(({ message }) => message)).toEqual([
    "1 object changes its content",
    "2 generated objects change",
  ]);

  const created = JSON.stringify(await api.reconciliation({ source, name: `login-${SECOND}` }));
  for (const value of ["old-password", "new-password"])
    expect(created).not.toMatch(new RegExp(`${value}|${btoa(value)}`));
});

test("diff has no history, and compares with the one that is in use", async () => {
  const namespace = await cluster.namespace();
  for (const object of [settings(FIRST, "info"), settings(SECOND, "unused"), web(FIRST)])
    await admin.create(inNamespace(namespace, object));
  const diff = (format) =>
    startCommand(["diff", "-n", namespace, "-o", format], { KUBECONFIG: cluster.kubeconfig }, [
      settings(THIRD, "debug"),
      web(THIRD),
    ]).result;
  const [text, markdown] = await Promise.all([diff("text"), diff("markdown")]);
  expect(text.stdout).toMatch(
    new RegExp(`It replaces settings-${FIRST}.\\n  data.LEVEL \\(changed\\).*\\n    - "info"\\n    \\+ "debug"`),
  );
  expect(text.stdout).not.toContain("unchanged-7e");
  expect(markdown.stdout).toContain("data.DB_PASSWORD");
  expect(markdown.stdout).not.toMatch(/pw-(info|debug)-41/);
});
