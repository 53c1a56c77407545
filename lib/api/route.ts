export const API_PREFIX = "/api/v1";

/** `GET /objects/{id}` as its method, and its path from the server's root. */
export function splitRoute(route: string): { method: string; path: string } {
  const [method = "", path = ""] = route.split(" ");
  return { method, path: API_PREFIX + path };
}
