import { expect, test, vi } from "vitest";
import { installFacade } from "./facade";
import { handle } from "./handle";

test("an internal error goes to the log, and the caller gets only its reference", async () => {
  const logFailure = vi.fn();
  installFacade({ identify: async () => ({ grants: [{ role: "admin" }] }), logFailure });
  const cause = new Error("no such table: /var/lib/private");
  const GET = handle("GET /overview", () => Promise.reject(cause));

  const response = await GET(new Request("http://localhost/"), { params: Promise.resolve({}) });

  const problem = await response.json();
  expect(problem).toMatchObject({ status: 500, code: "internal" });
  expect(JSON.stringify(problem)).not.toContain("private");
  expect(logFailure).toHaveBeenCalledWith(cause, expect.objectContaining({ reference: problem.reference }));
});
