import { expect, test, vi } from "vitest";
import { installFacade } from "./facade";
import { handleApi } from "./handle";

test("an internal error goes to the log, and the caller gets only its reference", async () => {
  const logFailure = vi.fn();
  const cause = new Error("no such table: /var/lib/private");
  const getOverview = () => Promise.reject(cause);
  installFacade({ identify: async () => ({ grants: [{ role: "admin" }] }), logFailure, getOverview });

  const response = await handleApi(new Request("http://localhost/api/v1/overview"));

  const problem = await response.json();
  expect(problem).toMatchObject({ status: 500, code: "internal" });
  expect(JSON.stringify(problem)).not.toContain("private");
  expect(logFailure).toHaveBeenCalledWith(cause, expect.objectContaining({ reference: problem.reference }));
});
