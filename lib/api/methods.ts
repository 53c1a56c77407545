import { OPERATIONS } from "./operations";
import { splitRoute } from "./route";

const ROUTES = Object.keys(OPERATIONS).map(splitRoute);

/** The methods that the API takes at a path: none if there is no such path. */
export function methodsAt(pathname: string): string[] {
  const matching = ROUTES.filter(({ path }) => matches(path, pathname));
  // As in Next's router, `/reconciliations/approve` wins over `/reconciliations/{id}`.
  const literal = matching.filter(({ path }) => !path.includes("{"));
  return (literal.length > 0 ? literal : matching).map(({ method }) => method);
}

function matches(template: string, pathname: string): boolean {
  const [wanted, given] = [template.split("/"), pathname.split("/")];
  return (
    wanted.length === given.length &&
    given.every((segment, i) => (wanted[i]?.startsWith("{") ? isParameter(segment) : segment === wanted[i]))
  );
}

function isParameter(segment: string): boolean {
  try {
    return /^(?!\.{1,2}$)[^\\]+$/.test(decodeURIComponent(segment));
  } catch {
    return false;
  }
}
