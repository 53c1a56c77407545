import type { ReactNode } from "react";
import type { SearchParams } from "@/components/ui/href";
import { ShowMore, useShown } from "@/components/ui/show-more";
import type { Tally } from "@/lib/model/records";
import { counted, FIGURES, numeral, objectsHref, percentInSync, totalOf } from "./figures";
import styles from "./in-sync.module.css";
import { Headline, Link, Nothing, Panel } from "./panel";

const FIRST_ROWS = 6;
const COLUMNS: Record<keyof Tally, string> = {
  inSync: "In sync",
  byOwnership: "Ownership only",
  outOfSync: "Out of sync",
  unclear: "Unclear",
};

export function InSync({ tally }: { tally: Tally }): ReactNode {
  return (
    <Panel title="In sync" area="sync">
      <Headline href={objectsHref()} figure={percentInSync(tally)}>
        of {counted(totalOf(tally), "object")}
      </Headline>
      <Meter tally={tally} />
      <ul className={styles.legend}>
        {FIGURES.map(({ name, label, filter }) => (
          <li key={name}>
            <Link href={objectsHref(filter)} data-zero={tally[name] === 0}>
              <i data-part={name} /> {label} <b>{numeral(tally[name])}</b>
            </Link>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

/** Its figures are always written beside it. */
function Meter({ tally }: { tally: Tally }): ReactNode {
  const parts = { ...tally, inSync: tally.inSync - tally.byOwnership };
  return (
    <span className={styles.meter} aria-hidden>
      {FIGURES.map(
        ({ name }) => parts[name] > 0 && <i key={name} data-part={name} style={{ flexGrow: parts[name] }} />,
      )}
    </span>
  );
}

interface Props {
  by: "deployer" | "namespace";
  rows: { label: string; filter: SearchParams; tally: Tally }[];
}

export function Breakdown({ by, rows }: Props): ReactNode {
  const [shown, more] = useShown(rows, FIRST_ROWS);
  const clean = rows.filter(({ tally }) => tally.inSync === totalOf(tally)).length;
  const aside = rows.length > 1 && <span>{`${numeral(clean)} of ${numeral(rows.length)} wholly in sync`}</span>;
  return (
    <Panel title={`By ${by}`} area="table" aside={aside}>
      {rows.length === 0 ? (
        <Nothing>No objects are compared yet.</Nothing>
      ) : (
        <table className={styles.table}>
          <thead>
            <tr>
              <th scope="col">
                <span className="visually-hidden">{by}</span>
              </th>
              {FIGURES.map(({ name }) => (
                <th key={name} scope="col">
                  {COLUMNS[name]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <BreakdownRow key={row.label} {...row} />
            ))}
          </tbody>
        </table>
      )}
      <ShowMore {...more} what={`${by}s`} />
    </Panel>
  );
}

function BreakdownRow({ label, filter: place, tally }: Props["rows"][number]): ReactNode {
  return (
    <tr>
      <th scope="row">
        <Link href={objectsHref(place)} title={`${label}: ${percentInSync(tally)} in sync`}>
          <span>{label}</span>
          <Meter tally={tally} />
        </Link>
      </th>
      {FIGURES.map(({ name, filter }) => (
        <td key={name} data-figure={name}>
          {tally[name] === 0 ? "–" : <Link href={objectsHref(place, filter)}>{numeral(tally[name])}</Link>}
        </td>
      ))}
    </tr>
  );
}
