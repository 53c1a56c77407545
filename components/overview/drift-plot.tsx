import type { ReactNode } from "react";
import { describePeriod } from "@/components/drift/period";
import { hrefOf } from "@/components/ui/href";
import { QueryLink } from "@/components/ui/query-link";
import { SPANS, type Span } from "@/lib/model/drift";
import type { Summary } from "@/lib/model/records";
import styles from "./drift-plot.module.css";
import { counted, numeral } from "./figures";
import { Headline, Link, Panel } from "./panel";

const SPAN_NAMES: Record<Span, string> = { hour: "1 h", day: "24 h", week: "7 d", month: "30 d" };
const DAY = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

/** A few fields must not look like a mountain. */
const LOWEST_TOP = 4;

export function DriftPlot({ drift, plot: { span, steps } }: Pick<Summary, "drift" | "plot">): ReactNode {
  const peak = Math.max(...steps.map(({ carried, began }) => carried + began));
  const top = roundUp(Math.max(peak, LOWEST_TOP));
  const ticks = [0, 1, 2].flatMap((third) => steps[Math.round((third * steps.length) / 3)]?.from ?? []);
  const spans = (
    <nav className={styles.spans} aria-label="Span of the plot">
      {SPANS.map((one) => (
        <QueryLink key={one} href={hrefOf("/overview", { span: one })} aria-current={one === span}>
          {SPAN_NAMES[one]}
        </QueryLink>
      ))}
    </nav>
  );
  return (
    <Panel title="Drift" area="plot" aside={spans}>
      <div className={styles.head}>
        <Headline href="/drift" figure={numeral(drift.fields)}>
          {drift.fields === 1 ? "field" : "fields"} {drift.fields > 0 && `in ${counted(drift.objects, "object")}`} now
        </Headline>
        <p className={styles.key} aria-hidden>
          <i data-part="began" /> new <i data-part="carried" /> from before
        </p>
      </div>
      <div className={styles.plot}>
        <p className={styles.scale} aria-hidden>
          <span>{numeral(top)}</span>
          <span>{numeral(top / 2)}</span>
          <span>0</span>
        </p>
        <div className={styles.bars} role="group" aria-label="Drift over time">
          {steps.map((step) => (
            <Bar key={step.from} {...step} top={top} />
          ))}
          {peak === 0 && <p>No drift was seen in the last {SPAN_NAMES[span]}</p>}
        </div>
        <p className={styles.times} aria-hidden>
          {ticks.map((time) => (
            <span key={time}>
              {span === "hour" || span === "day" ? `${time.slice(11, 16)} UTC` : DAY.format(new Date(time))}
            </span>
          ))}
          <span>now</span>
        </p>
      </div>
    </Panel>
  );
}

function Bar({ from, until, carried, began, top }: Summary["plot"]["steps"][number] & { top: number }): ReactNode {
  if (carried + began === 0) return <span />;
  const label = `${describePeriod(from, until)}: ${counted(carried + began, "field")}, ${numeral(began)} new`;
  return (
    <Link href={hrefOf("/drift", { view: "all", from, until })} aria-label={label} title={label}>
      {began > 0 && <i data-part="began" style={{ height: `${(100 * began) / top}%` }} />}
      {carried > 0 && <i data-part="carried" style={{ height: `${(100 * carried) / top}%` }} />}
    </Link>
  );
}

/** To a round number whose half is whole. */
function roundUp(count: number): number {
  const step = Math.max(2, 10 ** Math.floor(Math.log10(count)) / (count < 100 ? 1 : 2));
  return Math.ceil(count / step) * step;
}
