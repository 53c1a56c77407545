import { expect, test } from "vitest";
import { OPERATIONS, ROUTES } from "./operations";
import { routesAt, splitRoute } from "./route";

test.each(ROUTES)("%s is the only route for its method and path, and its schema names its parameters", (route) => {
  const { method, path } = splitRoute(route);
  const matches = routesAt(ROUTES, path.replace(/[{}]/g, "")).filter((match) => match.method === method);
  const params = Object.fromEntries(Object.keys(OPERATIONS[route].params?.shape ?? {}).map((name) => [name, name]));
  expect(matches).toEqual([{ route, method, params }]);
});

test("no two operations share an id, under which one would take the other's handler", () => {
  expect(new Set(ROUTES.map((route) => OPERATIONS[route].id)).size).toBe(ROUTES.length);
});

test("a parameter is decoded once, and may hold a slash", () => {
  const [{ params }] = routesAt(ROUTES, "/api/v1/clusters/arn%3Aeks%2Fprod%2541/confirm");
  expect(params).toEqual({ name: "arn:eks/prod%41" });
});

test.each(["", ".", "%2e%2E", "a%5Cb", "%zz"])("%j is no parameter", (segment) => {
  expect(routesAt(ROUTES, `/api/v1/objects/${segment}`)).toEqual([]);
});
