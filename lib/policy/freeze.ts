import { Cron, CronPattern } from "croner";
import { millisecondsOf, type Freeze, type FreezeWindow, type Policy } from "../model/records";

type Recurring = Extract<FreezeWindow, { cron: string }>;

interface Span {
  from: number;
  until: number;
}

/** Windows that overlap without end would otherwise be followed for ever. */
const MOST_CHAINED = 20;

/** Throws if the pattern is not one. */
export function scheduleOf({ cron, timeZone }: Recurring): Cron {
  // `Cron` takes text with a colon for a single date.
  new CronPattern(cron, timeZone, { mode: "5-part" });
  return new Cron(cron, { timezone: timeZone, mode: "5-part" });
}

/** A search in a time zone is slow, and a batch asks the same of it for every object. */
const remembered = new WeakMap<Recurring, { askedAt: number; span: Span | null }[]>();

/** The window's first span that ends after `now`. */
function spanOf(window: FreezeWindow, now: number): Span | null {
  if (!("cron" in window)) {
    const until = Date.parse(window.until);
    return until > now ? { from: Date.parse(window.from), until } : null;
  }
  const answers = remembered.get(window) ?? [];
  const known = answers.find(({ askedAt, span }) => askedAt <= now && now < (span?.until ?? Infinity));
  if (known) return known.span;

  const schedule = scheduleOf(window);
  const length = millisecondsOf(window.duration);
  const startAfter = (time: number): number => schedule.nextRun(new Date(time))?.getTime() ?? Infinity;
  let from = startAfter(now - length);
  // In the hour that clocks repeat, the search can answer with a start that is already too old.
  if (from + length <= now) from = startAfter(from + 3_600_000);
  let latest = from;
  for (let chained = 0; chained < MOST_CHAINED && latest < Infinity; chained++) {
    const next = startAfter(latest);
    if (next <= latest || next > latest + length) break;
    latest = next;
  }
  const span = from === Infinity ? null : { from, until: latest + length };
  remembered.set(window, [{ askedAt: now, span }, ...answers.slice(0, MOST_CHAINED)]);
  return span;
}

/** The freeze that is on, until the end of all that follow it with no gap, and the next time at which the answer may differ. */
export function freezeAt(policies: readonly Policy[], now: number): { frozen: Freeze | null; changesAt: number } {
  const spans = policies.flatMap(({ name, freeze = [] }) =>
    freeze.flatMap((window) => {
      const span = spanOf(window, now);
      return span ? [{ ...span, policy: name, reason: window.reason ?? null }] : [];
    }),
  );
  const [on] = spans.filter(({ from }) => from <= now).sort((a, b) => b.until - a.until);
  if (!on) return { frozen: null, changesAt: Math.min(...spans.map(({ from }) => from)) };
  const windows = policies.flatMap(({ freeze = [] }) => freeze);
  let end = on.until;
  for (let chained = 0; chained < MOST_CHAINED; chained++) {
    const from = end;
    const following = windows.flatMap((window) => spanOf(window, from) ?? []).filter((span) => span.from <= from);
    if (following.length === 0) break;
    end = Math.max(...following.map(({ until }) => until));
  }
  return {
    frozen: { policy: on.policy, until: new Date(end).toISOString(), reason: on.reason },
    changesAt: on.until,
  };
}
