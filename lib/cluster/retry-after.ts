/** Against a header that is nonsense, which would otherwise silence a cluster until a restart. */
const LONGEST_MS = 600_000;

/** A Retry-After, which is in seconds or is a date. */
export function retryAfterMsOf(value: string | number | undefined, now: number = Date.now()): number | undefined {
  const text = String(value).trim();
  const ms = /^\d+$/.test(text) ? Number(text) * 1000 : /^[A-Z]/.test(text) ? Date.parse(text) - now : NaN;
  return Number.isNaN(ms) ? undefined : Math.min(Math.max(ms, 0), LONGEST_MS);
}
