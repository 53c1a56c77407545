import { expect } from "playwright/test";
import { test } from "./fixtures";
import { alert, button, open } from "./reviewer";

test("signing out closes every page, in other tabs too", async ({ page, context, tolerated }) => {
  tolerated.push(/status of 401/);
  await open(page, "/objects?q=web");
  const other = await context.newPage();
  await open(other, "/");
  await button(other, "Sign out").click();
  await expect(other).toHaveURL("/sign-in");

  await expect(alert(page, "You are signed out").getByRole("link")).toHaveAttribute(
    "href",
    "/sign-in?next=%2Fobjects%3Fq%3Dweb",
  );
  for (const path of ["/", "/objects", "/objects/1", "/reconciliations/1?field=spec"]) {
    await other.goto(path);
    await expect(other).toHaveURL(`/sign-in?next=${encodeURIComponent(path)}`);
  }
});
