export type SearchParams = Record<string, string | string[] | null | undefined>;

/** Leaves out empty values. */
export function hrefOf(path: string, params: SearchParams): string {
  const pairs = Object.entries(params).flatMap(([key, value]) => [value || []].flat().map((one) => [key, one]));
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

/** What `URLSearchParams.get` would answer, for a server page. */
export function firstOf(value: SearchParams[string]): string | null {
  return [value].flat()[0] ?? null;
}
