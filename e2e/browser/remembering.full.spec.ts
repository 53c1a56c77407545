import { expect } from "playwright/test";
import { test } from "./fixtures";
import { expectAccessible, expectFitsAPhone, open } from "./reviewer";

test("a review says who refused a field before, and when another drifted", async ({
  page,
  app,
  cluster,
  driftgate,
}) => {
  const main = page.getByRole("main");
  const web = (data) => app.configMap("web", { limit: "1", colour: "red", size: "1", ...data });
  const { api } = driftgate;
  await app.change([web()], [web()]);
  await app.push([web({ limit: "99" })]);
  const { id, digest } = await api.reconciliation({ namespace: app.namespace, name: "web" });
  await api.call("POST", `/reconciliations/${id}/reject`, { digest, comment: "<b>Too high</b> for the database" });
  await cluster.admin.patch(web(), "merge", { data: { size: "2" } }, { manager: "kubectl-edit" });
  const revision = await app.push([web({ limit: "99", colour: "blue" })]);

  await open(page, new URL(revision.url).pathname);
  await expect(main).toContainText("rejected this change to data.limit before: “<b>Too high</b> for the database”");
  await expect(main).toContainText("data.size");
  const review = await api.reconciliation({ namespace: app.namespace, name: "web" });
  await open(page, `/reconciliations/${review.id}`);
  await expect(main).toContainText("rejected this change to data.limit before. <b>Too high</b> for the database");
  await expect(page.getByRole("region", { name: "Fields" })).toContainText("kubectl-edit · drifted just now");
  await expectAccessible(page);
  await expectFitsAPhone(page);

  await page.getByRole("link", { name: "object and timeline" }).click();
  await expect(page.getByRole("list", { name: "Timeline" })).toContainText("data.size changed by kubectl-edit");
});
