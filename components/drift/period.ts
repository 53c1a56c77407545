const dayOf = (time: string): string => time.slice(0, 10);
const clockOf = (time: string): string => time.slice(11, 16);

/** `2026-03-04 06:00 to 12:00 UTC`, or `2026-03-04 UTC` for a whole day. */
export function describePeriod(from: string, until: string): string {
  const hours = (Date.parse(until) - Date.parse(from)) / 3_600_000;
  if (hours === 24 && clockOf(from) === "00:00") return `${dayOf(from)} UTC`;
  return `${dayOf(from)} ${clockOf(from)} to ${hours < 24 ? "" : `${dayOf(until)} `}${clockOf(until)} UTC`;
}
