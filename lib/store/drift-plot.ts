import { sql } from "kysely";
import { SPANS, type Span } from "../model/drift";
import type { Summary } from "../model/records";
import { firstIdAt } from "./ids";
import type { Reader } from "./store";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const EPOCH = new Date(0).toISOString();

/** Rows are counted by the start of their time, as far as `unit` goes. No such unit straddles two steps. */
const SCALES: Record<Span, { steps: number; stepMs: number; unit: string }> = {
  hour: { steps: 30, stepMs: 2 * MINUTE, unit: "1970-01-01T00:00" },
  day: { steps: 24, stepMs: HOUR, unit: "1970-01-01T00" },
  week: { steps: 28, stepMs: 6 * HOUR, unit: "1970-01-01T00" },
  month: { steps: 30, stepMs: 24 * HOUR, unit: "1970-01-01" },
};

/** How many fields had drifted in each step up to `now`. Of the drift that has ended, it reads only the span's. */
export async function plotDrift(reader: Reader, now: number, chosen?: Span): Promise<Summary["plot"]> {
  const span = chosen ?? (await spanOfAll(reader, now));
  const { steps, stepMs, unit } = SCALES[span];
  const start = startOf(span, now);
  const timeOf = (step: number): string => new Date(start + step * stepMs).toISOString();
  const stepOf = (time: string): number => Math.floor((Date.parse(time + EPOCH.slice(time.length)) - start) / stepMs);

  const { db } = reader;
  const cut = (column: string): ReturnType<typeof sql<string | null>> =>
    sql<string | null>`substr(${sql.ref(column)}, 1, ${sql.lit(unit.length)})`;
  const began = sql<string>`case when id < ${firstIdAt(start)} then ${EPOCH} else ${cut("first_seen_at")} end`;
  // One statement, so that drift which ends meanwhile is counted once.
  const rows = await db
    .selectFrom("drifts")
    .select([began.as("began"), cut("ended_at").as("ended"), db.fn.countAll().as("count")])
    .where((row) => row.or([row("ended_at", "is", null), row("ended_at", ">=", timeOf(0))]))
    .groupBy(["began", "ended"])
    .execute();

  const counted = Array.from({ length: steps }, (_, step) => ({
    ...{ from: timeOf(step), until: timeOf(step + 1) },
    ...{ carried: 0, began: 0 },
  }));
  for (const row of rows) {
    const [first, last] = [stepOf(row.began), row.ended === null ? steps : stepOf(row.ended)];
    for (const [index, step] of counted.entries())
      if (first <= index && index <= last) step[index === first ? "began" : "carried"] += Number(row.count);
  }
  return { span, steps: counted };
}

/** The last step is the one that is under way. */
function startOf(span: Span, now: number): number {
  const { steps, stepMs } = SCALES[span];
  return (Math.floor(now / stepMs) + 1 - steps) * stepMs;
}

async function spanOfAll({ db }: Reader, now: number): Promise<Span> {
  const first = await db.selectFrom("drifts").select("first_seen_at").orderBy("id").limit(1).executeTakeFirst();
  if (!first) return "day";
  return SPANS.find((span) => startOf(span, now) <= Date.parse(first.first_seen_at)) ?? "month";
}
