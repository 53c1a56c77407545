export const API_PREFIX = "/api/v1";

/** `GET /objects/{id}` as its method, and its path from the server's root. */
export function splitRoute(route: string): { method: string; path: string } {
  const [method = "", path = ""] = route.split(" ");
  return { method, path: API_PREFIX + path };
}

export interface Match<Route> {
  route: Route;
  method: string;
  /** The path's parameters, decoded. */
  params: Record<string, string>;
}

/** The routes at a path, one for each method. `/reconciliations/approve` wins over `/reconciliations/{id}`. */
export function routesAt<Route extends string>(routes: readonly Route[], pathname: string): Match<Route>[] {
  const matches = routes.flatMap((route) => {
    const { method, path } = splitRoute(route);
    const params = paramsIn(pathname, path);
    return params ? [{ route, method, params }] : [];
  });
  const literal = matches.filter(({ route }) => !route.includes("{"));
  return literal.length > 0 ? literal : matches;
}

/** Null if the path does not fit the template. */
function paramsIn(pathname: string, template: string): Record<string, string> | null {
  const [given, wanted] = [pathname.split("/"), template.split("/")];
  if (given.length !== wanted.length) return null;
  const params: Record<string, string> = {};
  for (const [index, part] of wanted.entries()) {
    const segment = given[index] ?? "";
    if (part.startsWith("{")) {
      const value = parameterOf(segment);
      if (value === null) return null;
      params[part.slice(1, -1)] = value;
    } else if (segment !== part) return null;
  }
  return params;
}

/** Null for what is badly encoded, and for dots and backslashes, which a URL parser would turn into another path. */
function parameterOf(segment: string): string | null {
  try {
    const value = decodeURIComponent(segment);
    return /^(?!\.{1,2}$)[^\\]+$/.test(value) ? value : null;
  } catch {
    return null;
  }
}
