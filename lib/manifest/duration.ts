import type { Json } from "./json";

const SECOND = 1e9;
/** Go's units, and the days and weeks that Prometheus adds to them. */
const NANOSECONDS = new Map([
  ...Object.entries({ ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: SECOND }),
  ...Object.entries({ m: 60 * SECOND, h: 3600 * SECOND, d: 86_400 * SECOND, w: 604_800 * SECOND }),
]);
const PART = /(\d+(?:\.\d*)?|\.\d+)([nuµμm]?s|[mhdw])/gy;
const LONGEST = 64;

/** Whether both are durations, such as `90m` and `1h30m0s`, and equally long. */
export function sameDuration(a: Json | undefined, b: Json | undefined): boolean {
  const length = lengthOf(a);
  return length !== null && length === lengthOf(b);
}

function lengthOf(value: Json | undefined): number | null {
  if (typeof value !== "string" || value === "" || value.length > LONGEST) return null;
  if (value === "0") return 0;
  const text = value.replace(/^[+-]/, "");
  const parts = [...text.matchAll(PART)];
  if (parts.length === 0 || parts.map(([part]) => part).join("") !== text) return null;
  const lengths = parts.map(([, count, unit = ""]) => Math.round(Number(count) * (NANOSECONDS.get(unit) ?? 0)));
  return (value.startsWith("-") ? -1 : 1) * lengths.reduce((sum, length) => sum + length);
}
