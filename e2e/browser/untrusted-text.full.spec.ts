import { expect } from "playwright/test";
import { test } from "./fixtures";
import { open } from "./reviewer";

test("an address in a manifest, a comment or a rule stays text, and no page links to another origin", async ({
  page,
  app,
  driftgate: { api, url },
}) => {
  const { namespace } = app;
  const address = "javascript:alert(1)";
  const text = `${address} [open](${address}) <a href="${address}">open</a>`;
  const annotations = { "driftgate.io/note": text, "link.argocd.argoproj.io/external-link": address };
  const { revisionId } = await app.push([
    app.configMap("page", { link: text }, { metadata: { name: "page", namespace, annotations } }),
  ]);
  const { id, object } = await api.reconciliation({ namespace, name: "page" });
  await api.call("POST", `/reconciliations/${id}/comments`, { comment: text });
  const rule = { paths: ["data.other"], compare: "ignore" };
  await api.call("POST", `/sources/${namespace}/rules`, { rule, reason: text });
  const share = await api.call("POST", "/shares", { reconciliationId: id });

  const showing = [`/reconciliations/${id}`, `/objects/${object.id}`, `/sources/${namespace}`, "/history", "/audit"];
  for (const path of [...showing, "/", `/revisions/${revisionId}`, new URL(share.url).pathname]) {
    await (path.startsWith("/share/") ? page.goto(path) : open(page, path));
    if (showing.includes(path)) await expect(page.getByRole("main")).toContainText(address);
    const origins = await page.locator("a[href]").evaluateAll((links) => links.map((link) => link.origin));
    expect(
      origins.filter((origin) => origin !== url),
      path,
    ).toEqual([]);
  }
});
