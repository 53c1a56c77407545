import type { ReactNode } from "react";
import type { Fight } from "@/lib/model/records";
import { plural } from "@/lib/text/wording";
import styles from "./fights.module.css";

export function RatePlot({ rate: { from, stepSeconds, writes } }: { rate: Fight["rate"] }): ReactNode {
  const peak = Math.max(...writes, 1);
  const total = writes.reduce((sum, count) => sum + count, 0);
  const [step, span] = [lengthOf(stepSeconds), lengthOf(stepSeconds * writes.length)];
  const timeOf = (index: number): string =>
    new Date(Date.parse(from) + index * stepSeconds * 1000).toISOString().slice(11, 19);
  const label = `${plural(total, "write")} in ${span}, at most ${peak} in ${step}, and ${writes.at(-1) ?? 0} in the last`;
  return (
    <figure className={styles.plot}>
      <figcaption>
        <span>
          <b>{plural(total, "write")}</b> in {span}
        </span>
        <span>
          peak {peak} per {step}
        </span>
      </figcaption>
      <svg role="img" aria-label={label} viewBox={`0 0 ${writes.length} 1`} preserveAspectRatio="none">
        {writes.map((count, index) => {
          const height = Math.max(count / peak, 0.03);
          return (
            count > 0 && (
              <rect key={index} x={index + 0.1} y={1 - height} width={0.8} height={height}>
                <title>{`${plural(count, "write")} from ${timeOf(index)} UTC`}</title>
              </rect>
            )
          );
        })}
      </svg>
      <p>
        <span>{timeOf(0).slice(0, 5)}</span>
        <span>{timeOf(writes.length).slice(0, 5)} UTC</span>
      </p>
    </figure>
  );
}

function lengthOf(seconds: number): string {
  if (seconds < 60) return `${seconds} s`;
  return seconds < 3600 ? `${seconds / 60} min` : `${seconds / 3600} h`;
}
